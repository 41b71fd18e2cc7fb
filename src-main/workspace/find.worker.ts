import { FileTree } from './file-tree.ts';
import { compileGlob } from './glob.ts';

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
export function find({ folder, glob }: { folder: string; glob: string }): string {
  // As in .gitignore, a pattern with no slash is about the name, at any depth.
  const anyDepth = /^(?:\*\*\/)?([^/]+)$/.exec(glob)?.[1];
  const matches = compileGlob(anyDepth ?? glob.replace(/^\.?\//, ''));
  const found: string[] = [];
  treeAt(folder).forEach((path) => {
    if (matches(anyDepth ? path.slice(path.lastIndexOf('/') + 1) : path)) found.push(path);
  });
  return found.sort().join('\0');
}
