// From a path as a model wrote it to the real one. The only place where tools' paths are resolved.
import { lstatSync, readlinkSync, realpathSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { UsageError } from '#main/common/errors.ts';
import { shorten } from '#main/common/words.ts';
import { newNameProblem, windowsProblem } from './names.ts';
import { expandHome, fold, isInside, show } from './paths.ts';

const MAX_LINKS = 40;
const MAX_LENGTH = 4096;

/** A path that no setting could make safe to use. */
export class UnsafePath extends Error {}

export interface Location {
  /** Absolute, with every link followed. */
  path: string;
  /** Absolute, as it was spelt. Differs from `path` when it leads through a link. */
  named: string;
  /** `path` for display: relative inside the workspace. */
  shown: string;
  /** `special` is a pipe, socket or device. A `link` is seen only when it is not followed. */
  type: 'file' | 'folder' | 'link' | 'special' | 'missing';
  hardLinked: boolean;
  /** Of a file, in bytes; otherwise 0. */
  size: number;
  /** A file whose mode shuts this user out, so that no copy can be kept. */
  unreadable?: true;
}

/** What is at a path itself, or undefined if nothing can be seen there. */
export function peek(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Like realpath, but also for what does not exist yet, and through dangling links. */
function realPath(path: string, budget = { links: MAX_LINKS }): string {
  try {
    return realpathSync.native(path);
  } catch {
    // Whatever the cause: an error here would tell of files outside the boundary before the gate has spoken.
    if (dirname(path) === path) return path;
  }
  const folder = realPath(dirname(path), budget);
  const candidate = join(folder, basename(path));
  if (!peek(candidate)?.isSymbolicLink()) return candidate;
  if (--budget.links < 0)
    throw new UnsafePath('The path leads through a loop of symbolic links. Mend the links first.');
  return realPath(attach(folder, readlinkSync(candidate)), budget);
}

/** For paths in settings, where a loop of links leads nowhere and so need not be an error. */
export function realPathOrSame(path: string): string {
  try {
    return realPath(resolve(path));
  } catch {
    return resolve(path);
  }
}

/** Unlike `join`, leaves `..` in place: after a link it means the parent of the link's target. */
function attach(folder: string, path: string): string {
  if (sep !== '/') return resolve(folder, path);
  return isAbsolute(path) ? path : `${folder}/${path}`;
}

function isUnreadable({ mode, uid, gid }: Stats): boolean {
  const user = process.geteuid?.();
  // Root reads anything, and Windows has no such modes.
  if (!user) return false;
  return (mode & (uid === user ? 0o400 : process.getgroups?.().includes(gid) ? 0o040 : 0o004)) === 0;
}

export function describe(stats: Stats | undefined): Omit<Location, 'path' | 'named' | 'shown'> {
  if (stats?.isFile())
    return {
      type: 'file',
      hardLinked: stats.nlink > 1,
      size: stats.size,
      ...(isUnreadable(stats) && { unreadable: true }),
    };
  const type = !stats
    ? 'missing'
    : stats.isDirectory()
      ? 'folder'
      : stats.isSymbolicLink()
        ? 'link'
        : 'special';
  return { type, hardLinked: false, size: 0 };
}

export interface LocateOptions {
  /** False to mean a link itself, as deleting and moving do. */
  follow?: boolean;
  /** What a relative path starts from, if not the workspace. */
  from?: string;
}

export function locate(
  workspace: string,
  spelt: string,
  { follow = true, from = workspace }: LocateOptions = {},
): Location {
  const refuse = (problem: string | undefined): void => {
    if (problem) throw new UnsafePath(`The path ${shorten(spelt, 200)} ${problem}. Use another path.`);
  };
  if (spelt.includes('\0')) refuse('holds a NUL character');
  if (spelt.length > MAX_LENGTH) refuse(`is longer than ${MAX_LENGTH} characters`);
  if (sep !== '/') refuse(windowsProblem(spelt, workspace));

  const absolute = attach(from, expandHome(spelt));
  const path = follow ? realPath(absolute) : join(realPath(dirname(absolute)), basename(absolute));
  const stats = peek(path);
  // A write would make it anew, and leave the work where the project no longer is.
  if (!stats && isInside(workspace, path) && !peek(workspace))
    throw new Error(
      `The workspace ${workspace} has been moved or deleted. Open the project where it is now.`,
    );
  if (!stats && sep === '/') refuse(newNameProblem(spelt));
  // On Windows a name may be a short alias, such as GIT~1, of the one that protections know.
  const real =
    follow || !stats || stats.isSymbolicLink() || fold(realPath(path)) === fold(path) ? path : realPath(path);
  return { path: real, named: resolve(absolute), shown: show(workspace, real), ...describe(stats) };
}

/** The real path of a folder that the user named, to be a workspace or to be trusted. */
export function realFolder(path: string): string {
  const real = realPath(resolve(expandHome(path)));
  if (!statSync(real, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${path} is not a folder.`);
  return real;
}
