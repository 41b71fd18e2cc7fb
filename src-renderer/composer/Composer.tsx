import './composer.css';
import { ArrowUp, Clock, SlidersHorizontal, Square } from 'lucide-react';
import { useLayoutEffect, type ReactNode } from 'react';
import { ModelPicker } from '#renderer/models/ModelPicker.tsx';
import { changeDraft, composerField, focusComposer, useDraft } from '#renderer/state/drafts.ts';
import { stopTurn, submitDraft, unqueue } from '#renderer/state/sending.ts';
import { useActiveChat, useMode, useView } from '#renderer/state/view.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { onDemand } from '#renderer/ui/on-demand.tsx';
import { Popover } from '#renderer/ui/Popover.tsx';
import { Failure } from '#renderer/ui/Status.tsx';
import { ModePicker } from './ModePicker.tsx';
import { TokenUse } from './TokenUse.tsx';

const QuickTools = onDemand<{ onLeave: () => void }>(
  async () => (await import('#renderer/tools/QuickTools.tsx')).QuickTools,
);

function MessageField({
  chatId,
  running,
  onSend,
}: {
  chatId?: string;
  running: boolean;
  onSend: () => void;
}): ReactNode {
  const text = useDraft(chatId, (draft) => draft.text);
  useLayoutEffect(focusComposer, []);
  return (
    <textarea
      ref={composerField}
      aria-label="Message"
      placeholder={running ? 'Write what comes next' : 'Ask, or describe a change'}
      value={text}
      onChange={(event) => changeDraft(chatId, { text: event.target.value })}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
        event.preventDefault();
        onSend();
      }}
    />
  );
}

export function Composer(): ReactNode {
  const chatId = useView((view) => view.chatId);
  const chat = useActiveChat();
  const mode = useMode();
  const blank = useDraft(chatId, ({ text }) => !text.trim());
  const queued = useDraft(chatId, (draft) => draft.queued);
  const error = useDraft(chatId, (draft) => draft.error);

  /** For buttons that go away once pressed. */
  const thenType = (action: () => void) => (): void => {
    action();
    focusComposer();
  };
  const send = thenType(() => submitDraft(chatId, mode));

  return (
    <div className="composer">
      {error && <Failure message={error} />}
      {queued && (
        <output className="queued row">
          <Clock />
          <span className="muted">Sends when this turn ends</span>
          <span className="grow truncate">{queued}</span>
          <Button look="quiet" small onClick={thenType(() => unqueue(chatId))}>
            Edit
          </Button>
        </output>
      )}
      <MessageField chatId={chatId} running={chat?.running ?? false} onSend={send} />
      <div className="composer-bar row">
        <ModePicker />
        <Popover
          label="Tools"
          className="quick-tools"
          side="top"
          align="start"
          trigger={
            <Button look="quiet" small icon={SlidersHorizontal}>
              Tools
            </Button>
          }
        >
          {(close) => <QuickTools onLeave={close} />}
        </Popover>
        <span className="grow" />
        {chat && <TokenUse usage={chat.usage} />}
        <ModelPicker look="quiet" side="top" />
        {chat?.running ? (
          <Button small className="stop" icon={Square} onClick={thenType(() => stopTurn(chat.id))}>
            Stop
          </Button>
        ) : (
          <IconButton look="primary" icon={ArrowUp} label="Send" disabled={blank} onClick={send} />
        )}
      </div>
    </div>
  );
}
