import { unlessAborted } from '#main/common/abort.ts';
import { fold, isInside } from '#main/workspace/paths.ts';
import { changesPath, isPath, type Effect } from './effects.ts';

/** A change to a repository is ordered against everything in its work tree, and a command against everything. */
function claimsOf(effects: readonly Effect[]): { path?: string; changes: boolean }[] {
  return effects.flatMap((effect) => {
    if (effect.kind === 'command') return { changes: true };
    if (effect.kind === 'git') return { path: fold(effect.repository), changes: true };
    return isPath(effect) ? { path: fold(effect.path), changes: changesPath(effect) } : [];
  });
}

function collide(ones: readonly Effect[], others: readonly Effect[]): boolean {
  const claims = claimsOf(others);
  return claimsOf(ones).some((one) =>
    claims.some(
      (other) =>
        (one.changes || other.changes) &&
        (!one.path || !other.path || isInside(one.path, other.path) || isInside(other.path, one.path)),
    ),
  );
}

/** Runs tasks together, except that one waits for earlier ones where either changes a path that both touch. */
export class PathQueue {
  readonly #entries = new Set<{ effects: Promise<readonly Effect[]>; done: Promise<void> }>();

  /** Takes its place at once, though its effects may not be known yet. `effects` must not reject. */
  async run<Result>(
    effects: Promise<readonly Effect[]>,
    signal: AbortSignal,
    task: () => Promise<Result>,
  ): Promise<Result> {
    const earlier = [...this.#entries];
    const { promise: done, resolve } = Promise.withResolvers<void>();
    const entry = { effects, done };
    this.#entries.add(entry);
    try {
      for (const other of earlier) {
        if (collide(await effects, await other.effects)) await unlessAborted(other.done, signal);
      }
      return await task();
    } finally {
      this.#entries.delete(entry);
      resolve();
    }
  }
}
