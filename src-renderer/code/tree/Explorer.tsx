import { FilePlus, FolderPlus, Search } from 'lucide-react';
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react';
import { shortcut } from '#renderer/state/app.ts';
import { Button, IconButton, Key } from '#renderer/ui/Button.tsx';
import { Empty, Failure, Loading } from '#renderer/ui/Status.tsx';
import { startQuickOpen } from '../pane.ts';
import { TOP } from '../paths.ts';
import { EntryDialog, type EntryAction } from './EntryDialog.tsx';
import { FileTree } from './FileTree.tsx';
import { refreshTree, useTree } from './folders.ts';
import { rowsOf, type Row } from './rows.ts';

/** `live` is false while some folders go unwatched. */
export function Explorer({ live }: { live: boolean }): ReactNode {
  // Deferred, so that reading a huge listing and drawing it are tasks of their own.
  const folders = useDeferredValue(useTree((tree) => tree.folders));
  const expanded = useTree((tree) => tree.expanded);
  const cursorPath = useTree((tree) => tree.cursor);
  const rows = useMemo(() => rowsOf(folders, expanded), [folders, expanded]);
  const cursor = useMemo(() => rows.findIndex(({ path }) => path === cursorPath), [rows, cursorPath]);
  const [asked, setAsked] = useState<{ action: EntryAction; row?: Row }>();
  const ask = (action: EntryAction): void => setAsked({ action, row: rows[cursor] });
  const top = folders.get(TOP);

  function content(): ReactNode {
    if (!top) return <Loading>Reading the folder…</Loading>;
    if ('error' in top) return <Failure message={top.error} onRetry={() => refreshTree()} />;
    if (rows.length === 0) return <Empty>This folder is empty.</Empty>;
    return <FileTree rows={rows} cursor={cursor} onAction={ask} />;
  }

  return (
    <div className="explorer">
      <div className="explorer-bar row">
        <Button look="quiet" small className="go-to-file" icon={Search} onClick={startQuickOpen}>
          <span className="truncate">Go to file</span>
          <Key>{shortcut('P')}</Key>
        </Button>
        <IconButton icon={FilePlus} label="New file" onClick={() => ask('file')} />
        <IconButton icon={FolderPlus} label="New folder" onClick={() => ask('folder')} />
      </div>
      {content()}
      {!live && (
        <output className="explorer-note">
          Not every open folder can be watched. Those left out refresh when you return to the window.
        </output>
      )}
      {asked && <EntryDialog {...asked} onClose={() => setAsked(undefined)} />}
    </div>
  );
}
