// Changes to a folder's entries. Each is made inside a checked folder, and follows no link.
import { constants, fchmod } from 'node:fs';
import { link, open, readlink, rename, rm, rmdir, symlink, unlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { readInto } from './descriptors.ts';
import { peek, type Location } from './locate.ts';
import { makeFolder, withFolder, withOpen } from './open.ts';

const COPY_CHUNK_BYTES = 2 ** 20;

function inFolder<Result>(path: string, task: (pinned: string) => Promise<Result>): Promise<Result> {
  return withFolder(dirname(path), (folder) => task(join(folder, basename(path))));
}

async function inNewPlace(path: string, task: (pinned: string) => Promise<void>): Promise<void> {
  await makeFolder(dirname(path));
  await inFolder(path, task);
}

/** A folder must be empty. */
export function removeEntry(path: string, isFolder: boolean): Promise<void> {
  return inFolder(path, isFolder ? rmdir : unlink);
}

/** Removes what `walkTree` listed and nothing else, so a file that has appeared since survives. */
export async function removeTree(entries: readonly Location[], signal: AbortSignal): Promise<void> {
  const byFolder = Map.groupBy(entries, ({ path }) => dirname(path));
  for (const [folder, children] of [...byFolder].toReversed()) {
    await withFolder(folder, async (pinned) => {
      for (const { path, type } of children) {
        signal.throwIfAborted();
        await (type === 'folder' ? rmdir : unlink)(join(pinned, basename(path)));
      }
    });
  }
}

export function makeLink(path: string, target: string): Promise<void> {
  return inNewPlace(path, (pinned) => symlink(target, pinned));
}

/** Gives a file one more name. */
export function linkEntry(from: string, to: string): Promise<void> {
  return inFolder(from, (source) => inNewPlace(to, (target) => link(source, target)));
}

/** Never replaces anything, though on a disk that ignores case a name may change its case. */
export function renameEntry(from: string, to: string): Promise<void> {
  return inFolder(from, (source) =>
    inNewPlace(to, async (target) => {
      const there = peek(target);
      if (there && there.ino !== peek(source)?.ino) throw new Error(`${to} already exists.`);
      await rename(source, target);
    }),
  );
}

export function setMode(path: string, mode: number): Promise<void> {
  return withOpen(path, constants.O_RDONLY, async (fd, stats) => {
    if ((stats.mode & 0o7777) !== mode) await promisify(fchmod)(fd, mode);
  });
}

function copyFile(from: string, to: string, signal: AbortSignal): Promise<void> {
  return withOpen(from, constants.O_RDONLY, (source, stats) =>
    inFolder(to, async (pinned) => {
      const target = await open(pinned, 'wx', 0o600);
      try {
        const buffer = Buffer.allocUnsafe(Math.min(stats.size + 1, COPY_CHUNK_BYTES));
        for (let read; (read = await readInto(source, buffer)) > 0;) {
          await target.writeFile(buffer.subarray(0, read), { signal });
        }
        await target.chmod(stats.mode & 0o777);
      } catch (error) {
        await rm(pinned, { force: true });
        throw error;
      } finally {
        await target.close();
      }
    }),
  );
}

/** Copies what `walkTree` listed, with modes, and links as links. `targetOf` gives each entry's new path. */
export async function copyTree(
  entries: readonly Location[],
  targetOf: (entry: Location) => string,
  signal: AbortSignal,
): Promise<void> {
  for (const entry of entries) {
    signal.throwIfAborted();
    const target = targetOf(entry);
    await makeFolder(entry.type === 'folder' ? target : dirname(target));
    if (entry.type === 'link')
      await makeLink(target, await inFolder(entry.path, (pinned) => readlink(pinned)));
    else if (entry.type !== 'folder') await copyFile(entry.path, target, signal);
  }
  for (const folder of entries.filter(({ type }) => type === 'folder').toReversed()) {
    await setMode(targetOf(folder), (peek(folder.path)?.mode ?? 0o755) & 0o777);
  }
}
