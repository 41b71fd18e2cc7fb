import { useLayoutEffect, useState, type ReactNode } from 'react';
import { changeDraft, composerField, focusComposer, useDraft } from '#renderer/state/drafts.ts';
import { Mentions } from './Mentions.tsx';

interface Props {
  chatId?: string;
  running: boolean;
  onSend: () => void;
}

export function MessageField({ chatId, running, onSend }: Props): ReactNode {
  const text = useDraft(chatId, (draft) => draft.text);
  const [cursor, setCursor] = useState(0);
  const [dismissedAt, setDismissedAt] = useState<number>();
  const mention = /(?<!\S)@(\S*)$/.exec(text.slice(0, cursor));
  if (!mention && dismissedAt !== undefined) setDismissedAt(undefined);
  useLayoutEffect(focusComposer, []);
  return (
    <>
      {mention && mention.index !== dismissedAt && (
        <Mentions
          start={mention.index}
          query={mention[1] ?? ''}
          onDismiss={() => setDismissedAt(mention.index)}
        />
      )}
      <textarea
        ref={composerField}
        aria-label="Message"
        aria-autocomplete="list"
        placeholder={running ? 'Write what comes next' : 'Ask, or describe a change. @ names a file'}
        value={text}
        onChange={({ target }) => {
          changeDraft(chatId, { text: target.value });
          setCursor(target.selectionEnd);
        }}
        onSelect={({ currentTarget }) => setCursor(currentTarget.selectionEnd)}
        onBlur={() => setCursor(0)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          if (event.defaultPrevented) return;
          event.preventDefault();
          onSend();
        }}
      />
    </>
  );
}
