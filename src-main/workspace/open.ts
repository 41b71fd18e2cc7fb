// Opening what was checked, and nothing else, however the links around it change meanwhile.
import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
} from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { codeOf } from '#main/common/errors.ts';
import { size } from '#main/common/words.ts';
import { readAll } from './descriptors.ts';
import { peek, UnsafePath, type Location } from './locate.ts';
import { fold } from './paths.ts';

/** Without O_NONBLOCK, opening a pipe that was swapped in would wait for ever. */
const CAUTIOUS = (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0) | (constants.O_NOCTTY ?? 0);

/** Linux names an open file in a way that no rename or link can redirect. */
const nameOf = (fd: number): string | undefined =>
  process.platform === 'linux' ? `/proc/self/fd/${fd}` : undefined;

function isAt(fd: number, opened: Stats, path: string): boolean {
  const name = nameOf(fd);
  // A file that was replaced in one step just after we opened it was still the right one.
  if (name) return fold(readlinkSync(name).replace(/ \(deleted\)$/, '')) === fold(path) && !hasLinks(path);
  const there = peek(path);
  return !hasLinks(path) && there?.ino === opened.ino && there.dev === opened.dev;
}

const hasLinks = (path: string): boolean => realpathSync.native(path) !== path;

const swapped = (path: string): UnsafePath =>
  new UnsafePath(`${path} was replaced by something else after it was checked. Nothing was done.`);

function openChecked(path: string, flags: number): { fd: number; stats: Stats } {
  let fd: number | undefined;
  try {
    fd = openSync(path, flags | CAUTIOUS);
    const stats = fstatSync(fd);
    if (!(stats.isFile() || stats.isDirectory()) || !isAt(fd, stats, path)) throw swapped(path);
    return { fd, stats };
  } catch (error) {
    if (fd !== undefined) closeSync(fd);
    throw codeOf(error) === 'ELOOP' ? swapped(path) : error;
  }
}

/** Opens a real path, runs `task` and closes it again. */
export async function withOpen<Result>(
  path: string,
  flags: number,
  task: (fd: number, stats: Stats) => Promise<Result>,
): Promise<Result> {
  const { fd, stats } = openChecked(path, flags);
  try {
    return await task(fd, stats);
  } finally {
    closeSync(fd);
  }
}

/** Gives `task` a name for the folder that stays true to it. Off Linux that is its path, checked just before. */
export function withFolder<Result>(path: string, task: (pinned: string) => Promise<Result>): Promise<Result> {
  return withOpen(path, constants.O_RDONLY, async (fd, stats) => {
    if (!stats.isDirectory()) throw new Error(`${path} is a file, not a folder.`);
    const pinned = nameOf(fd) ?? path;
    try {
      return await task(pinned);
    } catch (error) {
      // The system's message quotes the name that it was given, which means nothing to a reader.
      if (codeOf(error) && error instanceof Error)
        error.message = error.message.replaceAll(`'${pinned}/`, () => `'${path}/`);
      throw error;
    }
  });
}

/** Makes the folder and its missing parents, each inside a parent that has been checked. */
export async function makeFolder(path: string): Promise<void> {
  if (peek(path) || dirname(path) === path) return;
  await makeFolder(dirname(path));
  await withFolder(dirname(path), async (parent) => {
    await mkdir(join(parent, basename(path))).catch((error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    });
  });
}

/** Throws a helpful error unless something of the wanted type is there. */
export async function expectType(location: Location, ...wanted: Location['type'][]): Promise<void> {
  if (wanted.includes(location.type)) return;
  if (location.type !== 'missing')
    throw new Error(`${location.shown} is a ${location.type}, not a ${wanted[0]}.`);
  // Names can look the same and differ: a narrow space in a screenshot's name, a decomposed accent.
  const looks = (name: string): string => fold(name.normalize('NFKC')).replace(/[‘’]/g, "'");
  const siblings = await withFolder(dirname(location.path), (folder) => readdir(folder)).catch(() => []);
  const sought = looks(basename(location.path));
  const alike = siblings.find((name) => looks(name) === sought);
  const escaped = JSON.stringify(alike)?.replace(
    /[^ -~]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  throw new Error(`${location.shown} does not exist.${alike ? ` Did you mean ${alike} (${escaped})?` : ''}`);
}

export interface FileContent {
  bytes: Buffer;
  stats: Stats;
}

export function readAt(path: string, maxBytes: number, shown = path): Promise<FileContent> {
  return withOpen(path, constants.O_RDONLY, async (fd, stats) => {
    if (stats.size > maxBytes)
      throw new Error(`${shown} is ${size(stats.size)}; the limit is ${size(maxBytes)}.`);
    return { bytes: await readAll(fd, stats.size), stats };
  });
}

export async function readWhole(file: Location, maxBytes: number): Promise<FileContent> {
  await expectType(file, 'file');
  return readAt(file.path, maxBytes, file.shown);
}

/** The descriptor of a file or folder, for the caller to close. */
export function openCheckedSync(path: string): number {
  return openChecked(path, constants.O_RDONLY).fd;
}

/** For small files, and for workers that read thousands. */
export function readCheckedSync(path: string): Buffer {
  const fd = openCheckedSync(path);
  try {
    return readFileSync(fd);
  } finally {
    closeSync(fd);
  }
}
