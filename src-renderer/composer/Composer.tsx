import './composer.css';
import { ArrowUp, Clock, SlidersHorizontal, Square } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ModelPicker } from '#renderer/models/ModelPicker.tsx';
import { focusComposer, useDraft } from '#renderer/state/drafts.ts';
import { stopTurn, submitDraft, unqueue } from '#renderer/state/sending.ts';
import { useActiveChat, useMode, useView } from '#renderer/state/view.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { onDemand } from '#renderer/ui/on-demand.tsx';
import { Popover } from '#renderer/ui/Popover.tsx';
import { Failure } from '#renderer/ui/Status.tsx';
import { insertDropped } from './insert-path.ts';
import { MessageField } from './MessageField.tsx';
import { ModePicker } from './ModePicker.tsx';
import { TokenUse } from './TokenUse.tsx';

const QuickTools = onDemand<{ onLeave: () => void }>(
  async () => (await import('#renderer/tools/QuickTools.tsx')).QuickTools,
);

export function Composer(): ReactNode {
  const chatId = useView((view) => view.chatId);
  const chat = useActiveChat();
  const mode = useMode();
  const blank = useDraft(chatId, ({ text }) => !text.trim());
  const queued = useDraft(chatId, (draft) => draft.queued);
  const error = useDraft(chatId, (draft) => draft.error);
  const [dropping, setDropping] = useState(false);

  /** For buttons that go away once pressed. */
  const thenType = (action: () => void) => (): void => {
    action();
    focusComposer();
  };
  const send = thenType(() => submitDraft(chatId, mode));

  return (
    <div
      className="composer"
      data-dropping={dropping}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes('Files')) return;
        event.preventDefault();
        setDropping(true);
      }}
      onDragLeave={() => setDropping(false)}
      onDrop={(event) => {
        setDropping(false);
        if (event.dataTransfer.files.length === 0) return;
        event.preventDefault();
        insertDropped(event.dataTransfer.files);
      }}
    >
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
