import { isInside } from '#main/workspace/paths.ts';
import { upwardsFrom } from '#main/workspace/repository.ts';

export const isInsideAny = (folders: readonly string[], path: string): boolean =>
  folders.some((folder) => isInside(folder, path));

/** Each path once, without those that lie inside another. */
export function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return [...all].filter(
    (path) =>
      !upwardsFrom(path)
        .drop(1)
        .some((folder) => all.has(folder)),
  );
}
