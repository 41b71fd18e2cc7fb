import { useMemo, type ReactNode } from 'react';
import type { CallDetail, CallSummary } from '#preload/calls.ts';
import { previewLines, textLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { Todos } from '#renderer/preview/Todos.tsx';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Empty, Failure, Loading } from '#renderer/ui/Status.tsx';
import { Picture } from './Picture.tsx';

function Result({ detail: { preview, output, images }, ok }: { detail: CallDetail; ok: boolean }): ReactNode {
  const changes = useMemo(() => previewLines(preview), [preview]);
  const outputLines = useMemo(() => textLines(output), [output]);
  if (ok && preview?.kind === 'todos') return <Todos todos={preview.todos} />;
  if (changes.length + outputLines.length === 0 && !images) return <Empty>Nothing to show.</Empty>;
  return (
    <>
      {preview?.kind === 'command' && <Lines label="Command" lines={changes} />}
      {!(ok && preview?.kind === 'diff' && changes.length > 0) && (
        <Lines label="Output" lines={outputLines} />
      )}
      {preview?.kind !== 'command' && <Lines label="Preview" lines={changes} />}
      {images?.map((image, index) => (
        <Picture key={index} image={image} />
      ))}
    </>
  );
}

function Arguments({ args }: { args: unknown }): ReactNode {
  const lines = useMemo(() => textLines(JSON.stringify(args, null, 2)), [args]);
  return <Lines label="Arguments" lines={lines} />;
}

export function CallResult({
  call: { id, status },
  withArguments,
}: {
  call: CallSummary;
  withArguments?: boolean;
}): ReactNode {
  const { value, error, reload } = useRequest(() => request('calls.detail', { callId: id }), status);
  if (error) return <Failure message={error} onRetry={reload} />;
  if (!value) return <Loading>Loading…</Loading>;
  return (
    <>
      {withArguments && <Arguments args={value.args} />}
      <Result detail={value} ok={status === 'ok'} />
    </>
  );
}
