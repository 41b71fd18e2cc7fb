import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { Todos } from '#renderer/preview/Todos.tsx';
import { request } from '#renderer/state/bridge.ts';
import { useTranscript } from '#renderer/state/transcript.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Disclosure } from './Disclosure.tsx';

function TodoBar({ callId }: { callId: string }): ReactNode {
  const preview = useRequest(() => request('calls.detail', { callId }), callId).value?.preview;
  if (preview?.kind !== 'todos' || preview.todos.length === 0) return null;
  const { todos } = preview;
  const open = todos.filter(({ status }) => status !== 'done');
  const next = open.find(({ status }) => status === 'in_progress') ?? open[0];
  const summary = (
    <>
      <ListChecks />
      <span className="muted">
        {todos.length - open.length}/{todos.length} done
      </span>
      <span className="grow truncate">{next?.text}</span>
    </>
  );
  return (
    <section aria-label="To-do list">
      <Disclosure id="latest-todos" className="todo-bar" summary={summary}>
        <Todos todos={todos} />
      </Disclosure>
    </section>
  );
}

export function LatestTodos(): ReactNode {
  const callId = useTranscript(
    ({ entries }) =>
      entries.findLast(
        (entry) => entry.kind === 'call' && entry.tool === 'todo_write' && entry.status === 'ok',
      )?.id,
  );
  return callId && <TodoBar callId={callId} />;
}
