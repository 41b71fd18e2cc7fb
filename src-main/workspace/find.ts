import { offloadTo } from '#main/common/offload.ts';
import type { FileMatch } from '#preload/files.ts';
import workerPath from './find.worker.ts?modulePath';
import { withFolder } from './open.ts';
import type { Moment } from './unchanged.ts';

const offload = offloadTo<typeof import('./find.worker.ts')>(workerPath);

/** The files below a real folder that match and are not ignored, relative to it and sorted. */
export async function filesMatching(
  folder: string,
  glob: string,
  { signal, reuse = true }: { signal?: AbortSignal; reuse?: boolean } = {},
): Promise<Iterable<string>> {
  const found = await withFolder(folder, () => offload('find', { folder, glob, reuse }, signal));
  return found.matchAll(/[^\0]+/g).map(([path]) => path);
}

/** The files whose paths come nearest to a query, leaving out those in the subfolder `except`. */
export function bestMatches(folder: string, query: string, except?: string): Promise<FileMatch[]> {
  return offload('rank', { folder, query, except });
}

export function isTreeUnchanged(folder: string, moment: Moment, signal: AbortSignal): Promise<boolean> {
  return offload('isUnchanged', { folder, moment }, signal);
}
