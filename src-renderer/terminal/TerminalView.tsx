import './terminal.css';
import { Plus, X } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { usePane } from '#renderer/code/pane.ts';
import { useApp } from '#renderer/state/app.ts';
import { focusComposer } from '#renderer/state/drafts.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { isInTerminal } from '#renderer/ui/focus.ts';
import { Empty, Failure } from '#renderer/ui/Status.tsx';
import { useKeydown } from '#renderer/ui/use-keydown.ts';
import { wayOut } from './screen.ts';
import {
  choose,
  closeTerminal,
  ensureTerminal,
  openTerminal,
  sessionsIn,
  useSessions,
  type Session,
} from './sessions.ts';

const wantFocus = (): void => usePane.setState({ focusWanted: true });

function Tab({ session, shown }: { session: Session; shown: boolean }): ReactNode {
  const title = `${session.name ?? 'Terminal'} ${session.number}`;
  return (
    <li className="closable-tab">
      <button
        type="button"
        aria-current={shown}
        onClick={() => {
          choose(session);
          wantFocus();
        }}
      >
        {title}
        {session.problem && ' (ended)'}
      </button>
      <IconButton
        icon={X}
        label={`Close ${title}`}
        onClick={() => {
          closeTerminal(session.id);
          wantFocus();
        }}
      />
    </li>
  );
}

function Shown({ session: { screen } }: { session: Session }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (host.current ? screen.showIn(host.current) : undefined), [screen]);
  return <div ref={host} className="terminal-screen" />;
}

export function TerminalView(): ReactNode {
  const region = useRef<HTMLDivElement>(null);
  const workspace = useApp((app) => app.workspace.path);
  const sessions = useSessions(useShallow((state) => sessionsIn(workspace, state)));
  const chosen = useSessions((state) => state.chosen[workspace]);
  const shown = sessions.find(({ id }) => id === chosen) ?? sessions.at(-1);
  const screen = shown?.screen;
  const { loading, error } = useRequest(ensureTerminal);
  const focusWanted = usePane((pane) => pane.focusWanted);

  useEffect(() => {
    if (!focusWanted || loading) return;
    usePane.setState({ focusWanted: false });
    (screen ?? region.current)?.focus();
  }, [focusWanted, loading, screen]);

  // When a shell ends under the user's hands, further keys must land neither on the page nor in another shell.
  useEffect(
    () =>
      useSessions.subscribe((now, before) => {
        const gone = before.sessions.find(({ id }) => !now.sessions.some((session) => session.id === id));
        if (gone?.screen.element.contains(document.activeElement)) region.current?.focus();
      }),
    [],
  );

  useKeydown(document, (event) => {
    if (!wayOut(event) || !isInTerminal(event.target)) return;
    event.preventDefault();
    region.current?.querySelector<HTMLElement>('[aria-current="true"]')?.focus();
    if (event.code !== 'F6') focusComposer();
  });

  function open(): void {
    openTerminal();
    wantFocus();
  }

  function reopen({ id }: Session): void {
    closeTerminal(id);
    open();
  }

  if (error) return <Failure message={error} />;
  return (
    <div ref={region} className="terminals" tabIndex={-1}>
      <div className="terminal-bar row">
        <ul aria-label="Terminals">
          {sessions.map((session) => (
            <Tab key={session.id} session={session} shown={session === shown} />
          ))}
        </ul>
        <IconButton icon={Plus} label="New terminal" disabled={loading} onClick={open} />
        <small className="grow truncate">Ctrl+` or F6 leaves</small>
      </div>
      {shown?.problem && <Failure message={shown.problem} onRetry={() => reopen(shown)} />}
      {shown && <Shown session={shown} />}
      {!shown && !loading && (
        <Empty>No terminal is open. They are yours alone: the model cannot see or use them.</Empty>
      )}
    </div>
  );
}
