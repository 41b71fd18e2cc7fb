// Runs document work off the main thread, within a memory budget.
import { inTurns } from '#main/common/abort.ts';
import { offloadTo } from '#main/common/offload.ts';
import workerPath from './documents.worker.ts?modulePath';

type Tasks = typeof import('./documents.worker.ts');

const MAX_GROWTH_BYTES = 2 ** 30;
const WATCH_MS = 25;

const offload = offloadTo<Tasks>(workerPath);

const takeTurn = inTurns();

/** Tasks take turns, so that memory is charged to the one that uses it. */
export async function inWorker<Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  return takeTurn(
    () => withinBudget((tooLarge) => offload(name, input, AbortSignal.any([tooLarge, signal]))),
    signal,
  );
}

/**
 * A thread's heap limit does not count buffers, and a PDF's streams unpack into those. So the whole
 * process is watched, and the thread is ended if it grows too far during the task.
 */
async function withinBudget<Value>(task: (tooLarge: AbortSignal) => Promise<Value>): Promise<Value> {
  const tooLarge = new AbortController();
  // What an earlier task held may be freed only after this one has begun.
  let lowest = Infinity;
  const watch = setInterval(() => {
    const used = process.memoryUsage.rss();
    lowest = Math.min(lowest, used);
    if (used - lowest > MAX_GROWTH_BYTES) tooLarge.abort();
  }, WATCH_MS);
  try {
    return await task(tooLarge.signal);
  } catch (error) {
    if (!tooLarge.signal.aborted) throw error;
    throw new Error('The document needs over 1 GB of memory. Split it into smaller ones.', { cause: error });
  } finally {
    clearInterval(watch);
  }
}
