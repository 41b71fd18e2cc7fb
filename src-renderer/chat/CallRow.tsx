import { Ban, Check, CircleAlert, Clock, Square, Unplug, X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { CallDetail, CallStatus, CallSummary } from '#preload/calls.ts';
import { previewLines, textLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { Todos } from '#renderer/preview/Todos.tsx';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { formatDuration } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Empty, Failure, Loading, Spinner } from '#renderer/ui/Status.tsx';
import { Disclosure } from './Disclosure.tsx';

/** A word goes with every mark but the tick, so that no state rests on colour. */
const STATUSES: Record<CallStatus, { mark: ReactNode; word?: string }> = {
  queued: { mark: <Clock />, word: 'Queued' },
  waiting: { mark: <span className="waiting-dot" />, word: 'Waiting for you' },
  running: { mark: <Spinner />, word: 'Running' },
  ok: { mark: <Check /> },
  error: { mark: <CircleAlert />, word: 'Failed' },
  refused: { mark: <Ban />, word: 'Refused' },
  cancelled: { mark: <X />, word: 'Cancelled' },
  interrupted: { mark: <Unplug />, word: 'Interrupted' },
};

function Result({ detail: { preview, output }, ok }: { detail: CallDetail; ok: boolean }): ReactNode {
  const changes = useMemo(() => previewLines(preview), [preview]);
  const outputLines = useMemo(() => textLines(output), [output]);
  if (ok && preview?.kind === 'todos') return <Todos todos={preview.todos} />;
  if (changes.length + outputLines.length === 0) return <Empty>Nothing to show.</Empty>;
  return (
    <>
      {!(ok && preview?.kind === 'diff' && changes.length > 0) && (
        <Lines label="Output" lines={outputLines} />
      )}
      <Lines label="Preview" lines={changes} />
    </>
  );
}

function Detail({ call: { id, tool, status, decider } }: { call: CallSummary }): ReactNode {
  const { value, error, reload } = useRequest(() => request('calls.detail', { callId: id }), status);
  return (
    <div className="call-detail">
      <small>
        <code>
          <Literal>{tool}</Literal>
        </code>
        {decider && <Literal>{` · ${decider.reason}`}</Literal>}
      </small>
      {value && <Result detail={value} ok={status === 'ok'} />}
      {error && <Failure message={error} onRetry={reload} />}
      {!value && !error && <Loading>Loading…</Loading>}
    </div>
  );
}

export function CallRow({ call }: { call: CallSummary }): ReactNode {
  const { id, action, outcome, decider, durationMs } = call;
  // The user's own no is not something that went wrong.
  const status = call.status === 'refused' && decider?.by === 'user' ? 'cancelled' : call.status;
  const { mark, word } = STATUSES[status];
  const summary = (
    <>
      <span className="call-mark">{mark}</span>
      <span className="call-action truncate">
        {status === 'ok' ? action.past : action.verb}{' '}
        {action.subject && (
          <code>
            <Literal>{action.subject}</Literal>
          </code>
        )}
      </span>
      <span className="call-outcome truncate">{outcome && <Literal>{outcome}</Literal>}</span>
      {word && <span className="call-word">{word}</span>}
      {decider && status !== 'waiting' && status !== 'cancelled' && (
        <span className="chip truncate" title={decider.reason}>
          <Literal>{decider.label}</Literal>
        </span>
      )}
      {durationMs !== undefined && (status === 'ok' || status === 'error') && (
        <span className="call-time">{formatDuration(durationMs)}</span>
      )}
    </>
  );
  return (
    <div className="call" data-status={status}>
      <Disclosure id={id} className="grow" summary={summary}>
        <Detail call={call} />
      </Disclosure>
      {status === 'running' && (
        <IconButton
          icon={Square}
          label="Stop this call"
          onClick={() => void attempt(request('calls.stop', { callId: id }))}
        />
      )}
    </div>
  );
}
