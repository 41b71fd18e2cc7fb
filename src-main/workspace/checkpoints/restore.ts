import { dirname } from 'node:path';
import { linkEntry, makeLink, removeEntry, setMode } from '../entries.ts';
import { makeFolder, readAt } from '../open.ts';
import { writeWhole } from '../write.ts';
import { readBlob } from './blobs.ts';
import { MAX_FILE_BYTES } from './capture.ts';
import type { Step } from './rewind.ts';

/** Takes the steps of `planRewind`, in its order. */
export async function restore(store: string, steps: Step[]): Promise<void> {
  const replaced = new Set(steps.filter(({ target }) => target.type !== 'missing').map(({ path }) => path));
  const mustGo = ({ current, target }: Step): boolean =>
    current.type !== 'missing' && (current.type !== target.type || current.type === 'link');
  const isInTheWay = (path: string): boolean =>
    replaced.has(path) || (dirname(path) !== path && isInTheWay(dirname(path)));

  // Nothing can be taken out of a read-only folder, such as a copy of one.
  for (const { path, current } of steps)
    if (current.type === 'folder' && (current.mode & 0o200) === 0) await setMode(path, current.mode | 0o200);

  // What is merely unwanted goes last: a failure then loses nothing, and a moved hard link can be linked back.
  const { early = [], late = [] } = Object.groupBy(steps.filter(mustGo), ({ path }) =>
    isInTheWay(path) ? 'early' : 'late',
  );
  for (const { path, current } of early) await removeEntry(path, current.type === 'folder');

  const twins = new Map<string, string>();
  for (const { path, current } of late)
    if (current.type === 'file' && current.inode) twins.set(current.inode + current.hash, path);

  for (const { path, current, target } of steps.toReversed()) {
    if (target.type === 'folder') await makeFolder(path);
    if (target.type === 'link') await makeLink(path, target.target);
    if (target.type !== 'file') continue;
    const twin = target.inode && current.type !== 'file' ? twins.get(target.inode + target.hash) : undefined;
    if (twin) await linkEntry(twin, path);
    else if (current.type !== 'file')
      await writeWhole(path, readBlob(store, target.hash), undefined, target.mode);
    else if (current.hash !== target.hash) {
      if ((current.mode & 0o200) === 0) await setMode(path, current.mode | 0o200);
      await writeWhole(path, readBlob(store, target.hash), await readAt(path, MAX_FILE_BYTES));
    }
    if (target.inode) twins.set(target.inode + target.hash, path);
  }

  for (const { path, current } of late) await removeEntry(path, current.type === 'folder');
  // Last, and children first, since a folder's mode may close it.
  for (const { path, target } of steps) if ('mode' in target) await setMode(path, target.mode);
}
