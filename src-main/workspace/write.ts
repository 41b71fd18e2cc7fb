import {
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fdatasync,
  fstatSync,
  ftruncateSync,
  openSync,
  renameSync,
  rmSync,
  statfsSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { codeOf } from '#main/common/errors.ts';
import { newId } from '#main/common/ids.ts';
import { writeAll } from './descriptors.ts';
import { peek } from './locate.ts';
import { makeFolder, withFolder, withOpen, type FileContent } from './open.ts';

const EXT4 = 0xef53;

function expectUnchanged(path: string, now: Stats | undefined, then: Stats | undefined): void {
  const same = now?.ino === then?.ino && now?.size === then?.size && now?.ctimeMs === then?.ctimeMs;
  if (!same)
    throw new Error(`${path} changed just as it was to be written, and was left alone. Read it again.`);
}

/**
 * Puts `bytes` at a real path in place of `before`, which is undefined for a new file. The file keeps
 * its mode, owner and hard links, and a write that fails leaves it as it was.
 */
export async function writeWhole(
  path: string,
  bytes: Uint8Array,
  before: FileContent | undefined,
  newMode = 0o666,
): Promise<void> {
  if (!before) {
    await makeFolder(dirname(path));
    return replace(path, bytes, undefined, newMode);
  }
  if ((before.stats.mode & 0o222) === 0) throw new Error(`${path} is read-only. Make it writable first.`);
  if (before.stats.nlink > 1) return overwrite(path, bytes, before);
  try {
    await replace(path, bytes, before.stats, 0o600);
  } catch (error) {
    // The folder is closed to us, the file has another owner, or it is a mount point.
    if (!['EACCES', 'EPERM', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
    await overwrite(path, bytes, before);
  }
}

/** Writes beside the file and renames, so that even a crash leaves the old content or the new. */
function replace(
  path: string,
  bytes: Uint8Array,
  before: Stats | undefined,
  draftMode: number,
): Promise<void> {
  return withFolder(dirname(path), async (folder) => {
    const target = join(folder, basename(path));
    const draft = join(folder, `.sluice-${newId()}.tmp`);
    const fd = openSync(draft, 'wx', draftMode);
    try {
      try {
        await writeAll(fd, bytes);
        if (before) inherit(fd, before);
        // The old content is about to go, so the new must reach the disk first. Ext4 sees to that by itself.
        if (before && statfsSync(folder).type !== EXT4) await promisify(fdatasync)(fd);
      } finally {
        closeSync(fd);
      }
      expectUnchanged(path, peek(target), before);
      renameSync(draft, target);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  });
}

function inherit(draft: number, from: Stats): void {
  const own = fstatSync(draft);
  if (own.uid !== from.uid || own.gid !== from.gid) fchownSync(draft, from.uid, from.gid);
  fchmodSync(draft, from.mode & 0o7777);
}

/** Writes into the file itself, which is the only way to keep its other names. */
function overwrite(path: string, bytes: Uint8Array, before: FileContent): Promise<void> {
  return withOpen(path, constants.O_WRONLY, async (fd, stats) => {
    expectUnchanged(path, stats, before.stats);
    const fill = async (content: Uint8Array): Promise<void> => {
      await writeAll(fd, content);
      ftruncateSync(fd, content.length);
    };
    try {
      await fill(bytes);
    } catch (error) {
      await fill(before.bytes);
      throw error;
    }
  });
}
