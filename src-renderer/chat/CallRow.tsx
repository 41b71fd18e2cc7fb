import { Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CallSummary } from '#preload/calls.ts';
import type { CheckpointSummary } from '#preload/changes.ts';
import { Rewind } from '#renderer/changes/Rewind.tsx';
import { openFile } from '#renderer/code/pane.ts';
import { isCommand } from '#renderer/commands/outcome.ts';
import { textLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { Log } from '#renderer/preview/Log.tsx';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { setExpanded, useTranscript } from '#renderer/state/transcript.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Sources } from '#renderer/web/Sources.tsx';
import { CallLine, type ShownStatus } from './CallLine.tsx';
import { CallResult } from './CallResult.tsx';

interface CallRowProps {
  call: CallSummary;
  checkpoint?: CheckpointSummary;
}

function statusOf({ call: { status, decider }, checkpoint }: CallRowProps): ShownStatus {
  if (checkpoint && checkpoint.undone === checkpoint.paths) return 'undone';
  // The user's own no is not something that went wrong.
  return status === 'refused' && decider?.by === 'user' ? 'cancelled' : status;
}

function Actions({ call: { id: callId, status }, checkpoint }: CallRowProps): ReactNode {
  if (status === 'running')
    return (
      <IconButton
        icon={Square}
        label="Stop this call"
        onClick={() => void attempt(request('calls.stop', { callId }))}
      />
    );
  return (
    checkpoint && (
      <Rewind
        iconOnly
        selection={{ callId }}
        total={checkpoint.paths}
        undone={checkpoint.undone}
        labels={{ undo: 'Undo this call', redo: 'Redo this call' }}
      />
    )
  );
}

export function CallRow(props: CallRowProps): ReactNode {
  const { call } = props;
  const { id, tool, action, decider } = call;
  const open = useTranscript(({ expanded }) => expanded[id] ?? false);
  const isRunningCommand = call.status === 'running' && isCommand(call);
  const file = call.status === 'ok' && action.isFile ? action.subject : undefined;
  return (
    <div className="call">
      <CallLine
        call={call}
        status={statusOf(props)}
        open={open}
        onToggle={() => setExpanded(id, !open)}
        onOpenSubject={file ? () => openFile(file) : undefined}
        actions={<Actions {...props} />}
      />
      {call.sources && <Sources sources={call.sources} />}
      {open && (
        <div className="call-detail">
          <small>
            <code>
              <Literal>{tool}</Literal>
            </code>
            {decider && <Literal>{` · ${decider.reason}`}</Literal>}
          </small>
          {isRunningCommand ? (
            <Lines label="Command" lines={textLines(action.subject ?? '')} />
          ) : (
            <CallResult call={call} />
          )}
        </div>
      )}
      {call.status === 'running' && call.live && <Log label="Output so far">{call.live}</Log>}
    </div>
  );
}
