// Comparing paths, without touching the disk.
import { homedir } from 'node:os';
import { join, sep } from 'node:path';

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isInside(folder: string, path: string): boolean {
  return (
    path.startsWith(folder) &&
    (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep))
  );
}

/** The part of `path` below `folder`, which it must be inside, with forward slashes. */
export function below(folder: string, path: string): string {
  return withSlashes(path.slice(folder.endsWith(sep) ? folder.length : folder.length + 1));
}

export function withSlashes(path: string): string {
  return sep === '/' ? path : path.replaceAll(sep, '/');
}

/**
 * One spelling for all the names that some disk takes for the same file. Checks that restrict compare
 * folded paths and checks that permit compare exact ones, so both are safe on any disk.
 */
export function fold(path: string): string {
  if (/^[ -~]*$/.test(path)) return path.toLowerCase();
  // Through upper case, so that ſ meets s. HFS+ ignores some invisible characters altogether.
  return path
    .replace(/\p{Cf}/gu, '')
    .toUpperCase()
    .toLowerCase()
    .normalize('NFC');
}

export function expandHome(path: string): string {
  return /^~($|[\\/])/.test(path) ? join(homedir(), path.slice(1)) : path;
}

/** A path as people and models should see it: relative inside the workspace, absolute elsewhere. */
export function show(workspace: string, path: string): string {
  return isInside(workspace, path) ? below(workspace, path) || '.' : path;
}

/** How to show a path that lies below a folder shown as `folder`. */
export function shownBelow(folder: string, path: string): string {
  return folder === '.' ? path : `${folder.replace(/[\\/]$/, '')}/${path}`;
}
