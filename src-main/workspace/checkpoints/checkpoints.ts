import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Emitter } from '#main/common/emitter.ts';
import { messageOf } from '#main/common/errors.ts';
import { offloadTo } from '#main/common/offload.ts';
import type { ChangeStore, PathChange, PathState } from '#main/store/changes.ts';
import type { CallOrigin } from '#main/store/records.ts';
import type { FileDiff } from '#preload/calls.ts';
import { peek, type Location } from '../locate.ts';
import { diffFile } from '../text.ts';
import { blobPath } from './blobs.ts';
import { capture, isSameState, MAX_FILE_BYTES, UNKNOWN } from './capture.ts';
import workerPath from './checkpoints.worker.ts?modulePath';
import type { Rewind, Step } from './rewind.ts';

export const MAX_CALL_PATHS = 20_000;
const MAX_CALL_BYTES = 256 * 2 ** 20;
const DAY_MS = 86_400_000;

/** Up to here, capturing at once is quicker than asking the worker. */
const QUICK_PATHS = 16;
const QUICK_BYTES = 2 ** 20;

export const checkpointWorker = offloadTo<typeof import('./checkpoints.worker.ts')>(workerPath);

export interface Retention {
  bytes: number;
  days: number;
  /** Content this fresh is never swept: another process may be about to put it on record. */
  graceMs: number;
}

const RETENTION: Retention = { bytes: 2 ** 30, days: 30, graceMs: 60_000 };

/** Whether a change to these paths is within what a checkpoint holds. */
export function canBeKept(locations: readonly Location[]): boolean {
  return (
    locations.length <= MAX_CALL_PATHS &&
    locations.every(
      ({ type, size, unreadable }) => type !== 'special' && !unreadable && size <= MAX_FILE_BYTES,
    ) &&
    locations.reduce((sum, { size }) => sum + size, 0) <= MAX_CALL_BYTES
  );
}

/** The paths, and the folders that would have to be made for them. */
function withMissingParents(locations: readonly Location[]): string[] {
  const paths = new Set(locations.map(({ path }) => path));
  for (const { path } of locations.filter(({ type }) => type === 'missing')) {
    for (let folder = dirname(path); !paths.has(folder) && !peek(folder); folder = dirname(folder))
      paths.add(folder);
  }
  return [...paths];
}

/** Keeps what calls change, in Sluice's home, so that it can be taken back. */
export class Checkpoints {
  readonly store: string;
  /** A checkpoint was made, undone or redone. */
  readonly changed = new Emitter<Pick<CallOrigin, 'workspace' | 'chatId'>>();
  readonly #changes: ChangeStore;
  readonly #retention: Retention;

  constructor(home: string, changes: ChangeStore, retention = RETENTION) {
    this.store = join(home, 'checkpoints');
    this.#changes = changes;
    this.#retention = retention;
  }

  /** Runs `task`, which may change the given paths. If they cannot be saved first, it does not run. */
  async around<Result>(
    callId: string,
    origin: CallOrigin,
    locations: readonly Location[],
    task: () => Promise<Result>,
  ): Promise<Result> {
    const paths = withMissingParents(locations);
    const before = await this.#capture(paths).catch((error: unknown) => {
      throw new Error(`Nothing was changed, since a checkpoint could not be saved: ${messageOf(error)}`);
    });
    const changes = paths.map((path, index) => ({ path, before: before[index] ?? UNKNOWN, after: UNKNOWN }));
    // On record before anything changes, so that even a crash leaves the way back.
    await this.#changes.save(callId, changes);
    try {
      return await task();
    } finally {
      // The change has happened; failing to note its end must not make the call look undone.
      const after = await this.#capture(paths).catch(() => []);
      await this.keep(
        callId,
        origin,
        changes.map((change, index) => ({ ...change, after: after[index] ?? UNKNOWN })),
      );
    }
  }

  /** Adds to a call's checkpoint, from states whose content is in the store already. */
  async keep(callId: string, origin: CallOrigin, changes: readonly PathChange[]): Promise<void> {
    const { changed = [], same = [] } = Object.groupBy(changes, ({ before, after }) =>
      isSameState(before, after) ? 'same' : 'changed',
    );
    await this.#changes.save(callId, changed);
    await this.#changes.forget(
      callId,
      same.map(({ path }) => path),
    );
    this.changed.emit(origin);
    await this.#prune();
  }

  /** Takes the changes back at once, leaving a checkpoint from which they can be redone. */
  async keepUndone(callId: string, origin: CallOrigin, changes: readonly PathChange[]): Promise<void> {
    await this.#changes.save(callId, changes);
    await this.rewind({
      changes: await this.#changes.select(origin.workspace, { callId }),
      direction: 'undo',
      onConflict: 'overwrite',
    });
    this.changed.emit(origin);
  }

  /** Leaves out what has been put on record since that time: a baseline cannot tell who wrote what. */
  withoutOthers(changes: PathChange[], since: number): PathChange[] {
    const others = changes.length > 0 ? this.#changes.madeSince(since) : [];
    const byPath = Map.groupBy(others, ({ path }) => path);
    return changes.filter(
      ({ path, after }) =>
        !byPath.get(path)?.some((other) => after.type === 'unknown' || isSameState(other.after, after)),
    );
  }

  /** Undoes or redoes, and tells which paths that changed. With a conflict and `stop`, none. */
  async rewind(request: Omit<Rewind, 'store'>): Promise<{ restored: string[]; left: Step[] }> {
    // As text: copying 20,000 objects from thread to thread would hold this one up.
    const changes = JSON.stringify(request.changes);
    const { settled, ...result } = await checkpointWorker('rewind', {
      ...request,
      changes,
      store: this.store,
    });
    await this.#changes.update(JSON.parse(settled));
    return result;
  }

  /** A link shows as a line with its target, and a folder as nothing. */
  async diff(shown: string, before: PathState, after: PathState): Promise<FileDiff> {
    const contentOf = async (state: PathState): Promise<Buffer | undefined> => {
      if (state.type === 'file') return readFile(blobPath(this.store, state.hash));
      if (state.type === 'missing') return undefined;
      return Buffer.from(state.type === 'link' ? `link to ${state.target}\n` : '');
    };
    const diff = await diffFile({
      path: shown,
      before: await contentOf(before),
      after: await contentOf(after),
    });
    const types = [before.type, after.type];
    if (types.includes('unknown'))
      return { ...diff, hunks: [], added: 0, removed: 0, remark: 'no copy was kept' };
    if (types.includes('folder')) return { ...diff, remark: 'folder' };
    if (before.type !== 'file' || after.type !== 'file' || before.mode === after.mode) return diff;
    return {
      ...diff,
      remark: [diff.remark, `mode ${before.mode.toString(8)} → ${after.mode.toString(8)}`]
        .filter(Boolean)
        .join('; '),
    };
  }

  async #capture(paths: string[]): Promise<PathState[]> {
    const input = { store: this.store, paths };
    const isQuick =
      paths.length <= QUICK_PATHS && paths.every((path) => (peek(path)?.size ?? 0) < QUICK_BYTES);
    return isQuick ? capture(input) : checkpointWorker('capture', input);
  }

  /** Prunes well below the limits when it does, so that it is seldom needed. */
  async #prune(): Promise<void> {
    const { bytes, days, graceMs } = this.#retention;
    const usage = this.#changes.usage();
    if (usage.bytes <= bytes && usage.oldest > Date.now() - (days + 1) * DAY_MS) return;
    const before = Date.now() - graceMs;
    this.#changes.prune(bytes * 0.8, Date.now() - days * DAY_MS);
    const keep: string[] = [];
    for (const page of this.#changes.hashes()) {
      keep.push(...page);
      await setImmediate();
    }
    await checkpointWorker('sweepBlobs', { store: this.store, keep, before });
  }
}
