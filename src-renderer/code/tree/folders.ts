// What the tree knows of the workspace: the folders that are open, and what git says of their entries.
import { create } from 'zustand';
import type { GitMark, Listing } from '#preload/files.ts';
import { useApp } from '#renderer/state/app.ts';
import { messageOf, request } from '#renderer/state/bridge.ts';
import { paced } from '../disk.ts';
import { foldersAbove, TOP } from '../paths.ts';

export type Folder = { listing: Listing } | { error: string };

interface Tree {
  folders: ReadonlyMap<string, Folder>;
  expanded: ReadonlySet<string>;
  /** `within` marks a folder that holds changes. */
  marks: ReadonlyMap<string, GitMark | 'within'>;
  /** The row that the keyboard is on. */
  cursor?: string;
}

const BLANK: Tree = { folders: new Map(), expanded: new Set(), marks: new Map() };

export const useTree = create<Tree>(() => BLANK);

const loaders = new Map<string, () => void>();

useApp.subscribe((now, before) => {
  if (now.workspace.path === before.workspace.path) return;
  loaders.clear();
  useTree.setState(BLANK, true);
});

/** Drops a reply that arrives after another workspace was opened. */
async function update(load: () => Promise<(tree: Tree) => Partial<Tree>>): Promise<void> {
  const { path } = useApp.getState().workspace;
  const change = await load();
  if (path === useApp.getState().workspace.path) useTree.setState(change);
}

function loadFolder(path: string): void {
  const loader =
    loaders.get(path) ??
    paced(() =>
      update(async () => {
        const folder = await request('files.list', { path }).then(
          (listing): Folder => ({ listing }),
          (error: unknown) => ({ error: messageOf(error) }),
        );
        return ({ folders }) => {
          const known = folders.get(path);
          const same = known && 'listing' in known && 'listing' in folder && known.listing === folder.listing;
          return same ? {} : { folders: new Map(folders).set(path, folder) };
        };
      }),
    );
  loaders.set(path, loader);
  loader();
}

const loadMarks = paced(() =>
  update(async () => {
    const marks = new Map<string, GitMark | 'within'>();
    for (const [path, mark] of await request('files.marks').catch(() => [])) {
      marks.set(path, mark);
      for (const folder of foldersAbove(path)) marks.set(folder, 'within');
    }
    return () => ({ marks });
  }),
);

/** The expanded folders that no collapsed one hides, latest first. */
export function shownFolders({ expanded }: Tree): string[] {
  return [...expanded]
    .filter((path) => foldersAbove(path).every((above) => expanded.has(above)))
    .toReversed();
}

export function refreshTree(changed?: string[]): void {
  for (const path of [TOP, ...shownFolders(useTree.getState())])
    if (!changed || changed.includes(path)) loadFolder(path);
  loadMarks();
}

export function setExpanded(paths: string[], open: boolean): void {
  const before = useTree.getState();
  if (paths.every((path) => before.expanded.has(path) === open)) return;
  const expanded = open ? before.expanded.union(new Set(paths)) : before.expanded.difference(new Set(paths));
  useTree.setState({ expanded });
  // Nothing followed these while they were out of sight.
  const shown = new Set(shownFolders(before));
  for (const path of shownFolders(useTree.getState())) if (!shown.has(path)) loadFolder(path);
}

export function reveal(path: string): void {
  setExpanded(foldersAbove(path), true);
  useTree.setState({ cursor: path });
}
