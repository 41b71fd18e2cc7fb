// Paths as the main process gives them: below the workspace, with forward slashes.

export const TOP = '.';

export function parentOf(path: string): string {
  return path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : TOP;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function childOf(folder: string, name: string): string {
  return folder === TOP ? name : `${folder}/${name}`;
}

/** Nearest first, without the top. */
export function foldersAbove(path: string): string[] {
  const parent = parentOf(path);
  return parent === TOP ? [] : [parent, ...foldersAbove(parent)];
}

/** Parts `a.ts:12`, `a.ts:12:5`, `a.ts:12-20` and `a.ts#L12` into the path and the line. */
export function splitLine(text: string): { path: string; line?: number } {
  const match = /(?::|#L)(\d+)(?:[:-]L?\d+)?$/.exec(text);
  return match ? { path: text.slice(0, match.index), line: Number(match[1]) } : { path: text };
}
