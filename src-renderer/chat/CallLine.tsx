// A call in one line, as the conversation and Activity both show it.
import { Ban, Check, ChevronRight, CircleAlert, Clock, Undo2, Unplug, X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { CallStatus, CallSummary } from '#preload/calls.ts';
import { CommandLine } from '#renderer/commands/CommandLine.tsx';
import { commandOutcome, isCommand } from '#renderer/commands/outcome.ts';
import { formatDuration } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Spinner } from '#renderer/ui/Status.tsx';

export type ShownStatus = CallStatus | 'undone';

/** A word goes with every mark but the tick, so that no state rests on colour. */
const STATUSES: Record<ShownStatus, { mark: ReactNode; word?: string }> = {
  queued: { mark: <Clock />, word: 'Queued' },
  waiting: { mark: <span className="waiting-dot" />, word: 'Waiting for you' },
  running: { mark: <Spinner />, word: 'Running' },
  ok: { mark: <Check /> },
  error: { mark: <CircleAlert />, word: 'Failed' },
  refused: { mark: <Ban />, word: 'Refused' },
  cancelled: { mark: <X />, word: 'Cancelled' },
  interrupted: { mark: <Unplug />, word: 'Interrupted' },
  undone: { mark: <Undo2 />, word: 'Undone' },
};

interface CallLineProps {
  call: CallSummary;
  status: ShownStatus;
  open: boolean;
  onToggle: () => void;
  /** Makes the subject a button. */
  onOpenSubject?: () => void;
  /** Further buttons. */
  actions?: ReactNode;
  /** A second line. */
  children?: ReactNode;
}

export function CallLine({
  call,
  status,
  open,
  onToggle,
  onOpenSubject,
  actions,
  children,
}: CallLineProps): ReactNode {
  const { action, outcome, decider, durationMs } = call;
  const { mark, word } = STATUSES[status];
  const ran = commandOutcome(call);
  const sentenceId = useId();
  const subject = action.subject && (
    <code>
      <Literal>{action.subject}</Literal>
    </code>
  );
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions -- the keyboard has the chevron
    <div
      className="call-line"
      data-status={status}
      onClick={({ target }) => target instanceof Element && !target.closest('button, dialog') && onToggle()}
    >
      <div className="row">
        <span className="call-mark">
          {ran?.failed && status === 'ok' ? <CircleAlert className="bad" /> : mark}
        </span>
        <span id={sentenceId} className="call-action">
          <span>{call.status === 'ok' ? action.past : action.verb}</span>{' '}
          {onOpenSubject ? (
            <button type="button" className="truncate" title="Open the file" onClick={onOpenSubject}>
              {subject}
            </button>
          ) : isCommand(call) ? (
            <CommandLine>{action.subject ?? ''}</CommandLine>
          ) : (
            <span className="truncate">{subject}</span>
          )}
        </span>
        {ran ? (
          <span className={`call-outcome call-ending ${ran.failed ? 'bad' : ''}`}>{ran.ending}</span>
        ) : (
          <span className="call-outcome truncate">{outcome && <Literal>{outcome}</Literal>}</span>
        )}
        {word && <span className="call-word">{word}</span>}
        {actions}
        {ran && (
          <span className={ran.sandboxed ? 'chip' : 'chip bad'}>
            {ran.sandboxed ? 'sandboxed' : 'not sandboxed'}
          </span>
        )}
        {decider && status !== 'waiting' && status !== 'cancelled' && (
          <span className="chip truncate" title={decider.reason}>
            <Literal>{decider.label}</Literal>
          </span>
        )}
        {durationMs !== undefined && (call.status === 'ok' || call.status === 'error') && (
          <span className="call-time">{formatDuration(durationMs)}</span>
        )}
        <button
          type="button"
          className="call-toggle"
          aria-label="Details"
          aria-describedby={sentenceId}
          aria-expanded={open}
          onClick={onToggle}
        >
          <ChevronRight className="chevron" />
        </button>
      </div>
      {children}
    </div>
  );
}
