import { isSameState } from './capture.ts';
import { restore } from './restore.ts';
import { goesAhead, planRewind, type Rewind, type Step } from './rewind.ts';

export { sweepBlobs } from './blobs.ts';
export { capture } from './capture.ts';

/** `changes` is JSON, and so is `settled`: those that went ahead, as they should now be stored. */
export async function rewind(
  request: Omit<Rewind, 'changes'> & { changes: string },
): Promise<{ restored: string[]; left: Step[]; settled: string }> {
  const planned = planRewind({ ...request, changes: JSON.parse(request.changes) });
  const { taken = [], left = [] } = Object.groupBy(planned, (step) =>
    goesAhead(step, request.onConflict) ? 'taken' : 'left',
  );
  if (left.length > 0 && request.onConflict === 'stop') return { restored: [], left, settled: '[]' };
  const steps = taken.filter(({ current, target }) => !isSameState(current, target));
  await restore(request.store, steps);
  const settled = JSON.stringify(taken.flatMap(({ changes }) => changes));
  return { restored: steps.map(({ path }) => path), left, settled };
}
