import type { ReactNode } from 'react';
import type { ActivityRow } from '#preload/activity.ts';
import { CallLine } from '#renderer/chat/CallLine.tsx';
import { CallResult } from '#renderer/chat/CallResult.tsx';
import { dayLabel } from '#renderer/sidebar/days.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { revealChat } from '#renderer/state/view.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { folderName } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Revoke } from './Revoke.tsx';

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

interface CallRecordProps {
  row: ActivityRow;
  withWorkspace: boolean;
  open: boolean;
  onToggle: () => void;
}

export function CallRecord({ row, withWorkspace, open, onToggle }: CallRecordProps): ReactNode {
  const { tool, status, decider, startedAt, workspace, chatId, chatTitle } = row;
  const origin = chatTitle ?? (chatId ? 'A deleted chat' : 'Command line');
  return (
    <article className="record">
      <CallLine call={row} status={status} open={open} onToggle={onToggle}>
        <small className="truncate">
          <time dateTime={new Date(startedAt).toISOString()}>
            {dayLabel(startedAt)} {CLOCK.format(startedAt)}
          </time>
          <Literal>
            {['', tool, ...(withWorkspace ? [folderName(workspace)] : []), origin].join(' · ')}
          </Literal>
        </small>
      </CallLine>
      {open && (
        <div className="record-detail card">
          <div className="card-row">
            <span className="grow">
              <Literal>{decider?.reason ?? 'No level, rule or answer has decided this call.'}</Literal>
            </span>
            <Revoke row={row} />
            {chatId && chatTitle && (
              <Button small onClick={() => void attempt(revealChat(chatId))}>
                Open the chat
              </Button>
            )}
          </div>
          <CallResult call={row} withArguments />
        </div>
      )}
    </article>
  );
}
