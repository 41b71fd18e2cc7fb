import { useEffect, useState, type ReactNode } from 'react';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { useDiskChanges } from './disk.ts';
import { checkDocuments, openDocument, restoreUnsaved, useDocuments } from './editor/documents.ts';
import { Editors } from './editor/Editors.tsx';
import { usePane } from './pane.ts';
import { foldersAbove, parentOf, TOP } from './paths.ts';
import { Explorer } from './tree/Explorer.tsx';
import { refreshTree, reveal, shownFolders, useTree } from './tree/folders.ts';

function refresh(folders?: string[]): void {
  refreshTree(folders);
  checkDocuments(folders);
}

/** Watches what is on screen, for as long as it is. False if some of it goes unwatched. */
function useWatches(): boolean {
  const [complete, setComplete] = useState(true);
  const open = useDocuments(({ documents }) =>
    [
      ...documents.map(({ path }) => parentOf(path)),
      ...documents.flatMap(({ path }) => foldersAbove(path)),
    ].join('\0'),
  );
  const expanded = useTree((tree) => shownFolders(tree).join('\0'));

  useEffect(() => {
    const folders = [...new Set([TOP, ...`${open}\0${expanded}`.split('\0').filter(Boolean)])];
    void attempt(request('files.watch', { folders }).then(setComplete));
  }, [open, expanded]);
  useEffect(() => () => void request('files.watch', { folders: [] }), []);
  return complete;
}

export function FilesView(): ReactNode {
  const active = useDocuments((state) => state.active);
  const treeHidden = usePane((pane) => pane.treeHidden);
  const wanted = usePane((pane) => pane.wanted);
  const live = useWatches();

  useDiskChanges(refresh);
  useEffect(() => {
    refresh();
    void attempt(restoreUnsaved());
  }, []);
  useEffect(() => {
    if (!wanted) return;
    usePane.setState({ wanted: undefined });
    void attempt(openDocument(wanted.path, wanted.line));
  }, [wanted]);
  useEffect(() => {
    if (active) reveal(active);
  }, [active]);

  return (
    <div className="files">
      {!(active && treeHidden) && <Explorer live={live} />}
      {active && <Editors />}
    </div>
  );
}
