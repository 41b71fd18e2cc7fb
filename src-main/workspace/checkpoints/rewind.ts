// Works out what undoing or redoing would do to each path. Changes nothing in the workspace.
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '#main/common/errors.ts';
import type { PathState, StoredChange } from '#main/store/changes.ts';
import type { UndoRequest } from '#preload/changes.ts';
import { peek, realPathOrSame } from '../locate.ts';
import { upwardsFrom } from '../repository.ts';
import { putBlob, readBlob } from './blobs.ts';
import { captureOne, isSameState, MISSING } from './capture.ts';
import { merge } from './merge.ts';

export interface Step {
  path: string;
  current: PathState;
  target: PathState;
  /** The changes as they should be stored once the step is taken. */
  changes: StoredChange[];
  conflict?: { reason: string; overwritable: boolean };
}

export interface Rewind extends Omit<UndoRequest, 'selection'> {
  store: string;
  /** Oldest first. */
  changes: StoredChange[];
}

/** `current` with the change from `from` to `to` made, keeping whatever else has happened to it. */
function carryOver(store: string, current: PathState, from: PathState, to: PathState): PathState | undefined {
  if (isSameState(current, from)) return to;
  if (isSameState(current, to)) return current;
  if (current.type === 'folder' && to.type === 'folder') return current;
  if (current.type !== 'file' || from.type !== 'file' || to.type !== 'file') return undefined;
  const mode = current.mode === from.mode ? to.mode : current.mode;
  if (current.hash === from.hash) return { ...to, mode };
  const [base, ours, theirs] = [
    readBlob(store, from.hash),
    readBlob(store, current.hash),
    readBlob(store, to.hash),
  ];
  const merged = merge(base, ours, theirs);
  return merged && { ...current, mode, hash: putBlob(store, merged), size: merged.length };
}

function planPath(
  path: string,
  changes: StoredChange[],
  behindLink: boolean,
  { store, direction }: Rewind,
): Step {
  const undoing = direction === 'undo';
  const current = behindLink ? MISSING : captureOne(store, path);
  const step: Step = { path, current, target: current, changes: [] };
  const refuse = (reason: string): Step => ({ ...step, conflict: { reason, overwritable: false } });
  if (current.type === 'unknown') return refuse('cannot be read, or is now too large to keep a copy of');

  try {
    for (const change of undoing ? changes.toReversed() : changes) {
      const [from, to] = undoing ? [change.after, change.before] : [change.before, change.after];
      if (to.type === 'unknown') return refuse('has no saved copy');
      const carried = carryOver(store, step.target, from, to);
      if (!carried) {
        const reason = step.target.type === 'missing' ? 'has been deleted since' : 'has changed since';
        step.conflict = {
          reason: from.type === 'unknown' ? 'may have changed since' : reason,
          overwritable: true,
        };
      }
      // Storing what is really displaced lets the opposite direction bring exactly that back.
      const [displaced, next] = [step.target, carried ?? to];
      const states = undoing ? { before: next, after: displaced } : { before: displaced, after: next };
      step.changes.push({ ...change, ...(!isSameState(displaced, next) && states), undone: undoing });
      step.target = next;
    }
    if (step.target.type === 'file') readBlob(store, step.target.hash);
  } catch (error) {
    return refuse(messageOf(error));
  }
  return step;
}

export const goesAhead = ({ conflict }: Step, onConflict: Rewind['onConflict']): boolean =>
  !conflict || (conflict.overwritable && onConflict === 'overwrite');

/** One step for each path, children before their folders. */
export function planRewind(rewind: Rewind): Step[] {
  const steps = new Map<string, Step>();
  const willBe = (path: string): PathState['type'] | undefined => {
    const step = steps.get(path);
    return step && goesAhead(step, rewind.onConflict) ? step.target.type : undefined;
  };

  const byPath = Map.groupBy(rewind.changes, ({ path }) => path);
  for (const [path, changes] of [...byPath].sort(([one], [other]) => other.length - one.length)) {
    const step = planPath(path, changes, realPathOrSame(dirname(path)) !== dirname(path), rewind);
    steps.set(path, step);
    if (step.current.type !== 'folder' || step.target.type === 'folder') continue;
    if (readdirSync(path).every((name) => willBe(join(path, name)) === 'missing')) continue;
    // A folder that holds other files stays. That is a conflict only if something else wants its place.
    if (step.target.type === 'missing') Object.assign(step, { target: step.current, conflict: undefined });
    else step.conflict = { reason: 'is now a folder with other files in it', overwritable: false };
  }

  const canHold = (folder: string): boolean => {
    const type = willBe(folder);
    if (type) return type === 'folder' || type === 'missing';
    const behindLink = realPathOrSame(dirname(folder)) !== dirname(folder);
    return behindLink || peek(folder)?.isDirectory() !== false;
  };
  const verdicts = new Map<string, boolean>();
  for (const step of [...steps.values()].toReversed().filter(({ target }) => target.type !== 'missing')) {
    const folder = dirname(step.path);
    if (!verdicts.has(folder)) verdicts.set(folder, upwardsFrom(folder).every(canHold));
    if (!verdicts.get(folder))
      step.conflict = { reason: 'has a file or a link where its folder was', overwritable: false };
  }
  return [...steps.values()];
}
