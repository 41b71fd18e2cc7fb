import type { Piscina } from 'piscina';
import { inTurns } from './abort.ts';

const IDLE_MS = 5 * 60_000;
const HEAP_MB = 1024;

type Task = (input: never) => unknown;

export type Offload<Tasks extends Record<keyof Tasks, Task>> = <Name extends keyof Tasks & string>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  signal?: AbortSignal,
) => Promise<Awaited<ReturnType<Tasks[Name]>>>;

/**
 * Calls a module's exports on a thread of its own, which starts on first use and ends when idle.
 * Aborting ends the thread, so a task need not cooperate to be stopped. A `resident` thread
 * stays, and its event loop runs between tasks.
 */
export function offloadTo<Tasks extends Record<keyof Tasks, Task>>(
  filename: string,
  { resident = false } = {},
): Offload<Tasks> {
  let pool: Promise<Piscina> | undefined;
  // Piscina leaves the tasks in its queue waiting for ever when the one before them is aborted.
  const takeTurn = inTurns();
  return async (name, input, signal) => {
    pool ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({
          filename,
          minThreads: 0,
          maxThreads: 1,
          idleTimeout: resident ? Infinity : IDLE_MS,
          atomics: resident ? 'disabled' : 'sync',
          resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
          recordTiming: false,
        }),
    );
    const thread = await pool;
    return takeTurn(() => thread.run(input, { name, signal }), signal);
  };
}
