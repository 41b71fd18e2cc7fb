import { useEffect, useEffectEvent, useLayoutEffect, useState, type ReactNode } from 'react';
import { MatchedPath, useFileMatches } from '#renderer/code/matches.tsx';
import { composerField } from '#renderer/state/drafts.ts';
import { Empty, Failure, Loading } from '#renderer/ui/Status.tsx';
import { insertPaths } from './insert-path.ts';

const MOST_SHOWN = 8;

export interface MentionsProps {
  /** Where the `@` is, and what follows it up to the cursor. */
  start: number;
  query: string;
  onDismiss: () => void;
}

/** The files that match a mention. The focus stays in the message, whose keys it borrows. */
export function Mentions({ start, query, onDismiss }: MentionsProps): ReactNode {
  const { matches: all, error, fresh } = useFileMatches(query);
  const matches = all?.slice(0, MOST_SHOWN) ?? [];
  const [choice, setChoice] = useState({ query, index: 0, taken: false });
  const { index, taken } = choice.query === query ? choice : { index: 0, taken: false };
  const selected = matches[index]?.path;

  // A choice made before the list caught up with the typing waits for it.
  useEffect(() => {
    if (taken && fresh && selected) queueMicrotask(() => insertPaths([selected], start));
  }, [taken, fresh, selected, start]);

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.isComposing || event.shiftKey) return;
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key];
    if (event.key === 'Escape') onDismiss();
    else if (step !== undefined && selected)
      setChoice({ query, index: (index + step) % matches.length, taken });
    else if (['Enter', 'Tab'].includes(event.key) && (selected || !fresh))
      setChoice({ query, index, taken: true });
    else return;
    event.preventDefault();
  });
  useLayoutEffect(() => {
    const field = composerField.current;
    const relay = (event: KeyboardEvent): void => onKey(event);
    field?.addEventListener('keydown', relay);
    return () => field?.removeEventListener('keydown', relay);
  }, []);
  useLayoutEffect(() => {
    const field = composerField.current;
    if (selected) field?.setAttribute('aria-activedescendant', `mention-${index}`);
    return () => field?.removeAttribute('aria-activedescendant');
  }, [selected, index]);

  return (
    <div className="floating mentions">
      {/* oxlint-disable jsx-a11y/prefer-tag-over-role -- a select would take the focus from the message */}
      <div role="listbox" aria-label="Files to mention" hidden={matches.length === 0}>
        {matches.map((match, at) => (
          <div
            key={match.path}
            id={`mention-${at}`}
            role="option"
            className="option"
            tabIndex={-1}
            aria-selected={at === index}
            data-selected={at === index}
            onMouseDown={(event) => {
              event.preventDefault();
              insertPaths([match.path], start);
            }}
          >
            <MatchedPath match={match} />
          </div>
        ))}
      </div>
      {!all && <Loading>Listing the files…</Loading>}
      {error ? <Failure message={error} /> : all?.length === 0 && <Empty>No file matches.</Empty>}
    </div>
  );
}
