import type { ChangedFile } from '#preload/changes.ts';
import { plural } from '#renderer/ui/format.ts';

/** A folder that came or went with its files goes without saying. */
export function withoutImpliedFolders(files: ChangedFile[]): ChangedFile[] {
  const parents = new Set(files.map(({ path }) => path.replace(/[\\/][^\\/]*$/, '')));
  return files.filter(({ type, path }) => type !== 'folder' || !parents.has(path));
}

export function countUndone(files: ChangedFile[]): number {
  return files.filter(({ undone }) => undone).length;
}

/** "3 files changed", "3 files changed, 1 undone", "Changes to 3 files undone". */
export function describeChanges(files: ChangedFile[]): string {
  const undone = countUndone(files);
  const all = plural(files.length, files.every(({ type }) => type === 'folder') ? 'folder' : 'file');
  if (undone === files.length) return `Changes to ${all} undone`;
  return undone === 0 ? `${all} changed` : `${all} changed, ${undone} undone`;
}
