import { readlinkSync } from 'node:fs';
import type { PathState } from '#main/store/changes.ts';
import { peek } from '../locate.ts';
import { readCheckedSync } from '../open.ts';
import { putBlob } from './blobs.ts';

export const MAX_FILE_BYTES = 64 * 2 ** 20;

export const MISSING: PathState = { type: 'missing' };
export const UNKNOWN: PathState = { type: 'unknown' };

export function captureOne(store: string, path: string): PathState {
  const stats = peek(path);
  if (!stats) return MISSING;
  const mode = stats.mode & 0o7777;
  if (stats.isDirectory()) return { type: 'folder', mode };
  if (stats.isSymbolicLink()) return { type: 'link', target: readlinkSync(path) };
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return UNKNOWN;
  let bytes: Buffer;
  try {
    bytes = readCheckedSync(path);
  } catch {
    return UNKNOWN;
  }
  const inode = stats.nlink > 1 ? `${stats.dev}:${stats.ino}` : undefined;
  return { type: 'file', mode, hash: putBlob(store, bytes), size: bytes.length, inode };
}

/** Stores the content of the files among the paths. Throws only if the store itself fails. */
export function capture({ store, paths }: { store: string; paths: readonly string[] }): PathState[] {
  return paths.map((path) => captureOne(store, path));
}

export function isSameState(one: PathState, other: PathState): boolean {
  if (one.type === 'file') return other.type === 'file' && one.hash === other.hash && one.mode === other.mode;
  if (one.type === 'folder') return other.type === 'folder' && one.mode === other.mode;
  if (one.type === 'link') return other.type === 'link' && one.target === other.target;
  return one.type === 'missing' && other.type === 'missing';
}
