import type { FileMatch } from '#preload/files.ts';
import { FileTree } from './file-tree.ts';
import { compileSearchGlob } from './glob.ts';
import { rankPaths } from './rank.ts';
import type { Moment } from './unchanged.ts';

const MAX_TREES = 8;

/** Least recently used first. */
const trees = new Map<string, FileTree>();

function treeAt(folder: string): FileTree {
  const tree = trees.get(folder) ?? new FileTree(folder);
  trees.delete(folder);
  trees.set(folder, tree);
  for (const stale of trees.keys().take(Math.max(0, trees.size - MAX_TREES))) trees.delete(stale);
  return tree;
}

/** Sorted and joined by NUL: one string crosses to the main thread far more cheaply than many. */
export function find({ folder, glob, reuse }: { folder: string; glob: string; reuse: boolean }): string {
  const files = (reuse ? treeAt(folder) : new FileTree(folder)).files();
  return files.filter(compileSearchGlob(glob)).sort().join('\0');
}

export function rank({
  folder,
  query,
  except,
}: {
  folder: string;
  query: string;
  except?: string;
}): FileMatch[] {
  const files = treeAt(folder).files();
  return rankPaths(except ? files.filter((path) => !path.startsWith(`${except}/`)) : files, query);
}

export function isUnchanged({ folder, moment }: { folder: string; moment: Moment }): boolean {
  return treeAt(folder).isUnchangedSince(moment);
}
