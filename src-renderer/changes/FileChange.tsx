import { ChevronRight, SquareArrowOutUpRight } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { FileDiff } from '#preload/calls.ts';
import type { ChangedFile, ChangeSelection } from '#preload/changes.ts';
import { openFile } from '#renderer/code/pane.ts';
import { previewLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Empty, Failure, Loading } from '#renderer/ui/Status.tsx';
import { Rewind } from './Rewind.tsx';

const WORDS = { create: 'new', modify: undefined, delete: 'deleted' };

interface FileChangeProps {
  file: ChangedFile;
  selection: ChangeSelection;
  stamp: string;
  /** Diffs seen before, so that a row which scrolls back into view has its height at once. */
  seen: Map<string, FileDiff>;
  open: boolean;
  onToggle: () => void;
}

function Diff({ diff }: { diff: FileDiff }): ReactNode {
  const lines = useMemo(() => previewLines({ kind: 'diff', files: [diff] }), [diff]);
  return lines.length > 0 ? (
    <Lines label={`Changes to ${diff.path}`} lines={lines} />
  ) : (
    <Empty>An empty file.</Empty>
  );
}

function firstChangedLine(diff: FileDiff | undefined): number | undefined {
  const hunk = diff?.hunks[0];
  return hunk && hunk.newStart + hunk.lines.findIndex((line) => !line.startsWith(' '));
}

export function FileChange({ file, selection, stamp, seen, open, onToggle }: FileChangeProps): ReactNode {
  const { path, shown, change, type, undone } = file;
  const own = { ...selection, path };
  const { value, error, reload } = useRequest(async () => {
    if (open) seen.set(path, await request('changes.diff', own));
    else seen.delete(path);
    return seen.get(path);
  }, `${open} ${stamp}`);
  const diff = value ?? seen.get(path);
  const nameAt = shown.lastIndexOf('/') + 1;
  const exists = change !== (undone ? 'create' : 'delete');

  return (
    <div className="file-change" data-undone={undone}>
      <div className="file-change-head row">
        <button type="button" className="row grow" aria-expanded={open} title={shown} onClick={onToggle}>
          <ChevronRight className="chevron" />
          <span className="file-change-name truncate">
            <Literal>{shown.slice(nameAt) + (type === 'folder' ? '/' : '')}</Literal>
          </span>
          <span className="file-change-folder truncate">
            <Literal>{shown.slice(0, nameAt)}</Literal>
          </span>
          {diff && diff.added > 0 && <span className="file-change-count good">+{diff.added}</span>}
          {diff && diff.removed > 0 && <span className="file-change-count bad">−{diff.removed}</span>}
          {(undone || WORDS[change]) && <span className="chip">{undone ? 'undone' : WORDS[change]}</span>}
        </button>
        <IconButton
          icon={SquareArrowOutUpRight}
          label={`Open ${shown}`}
          disabled={type !== 'file' || !exists}
          onClick={() => openFile(path, firstChangedLine(diff))}
        />
        <Rewind
          iconOnly
          selection={own}
          total={1}
          undone={Number(undone)}
          labels={{ undo: `Revert ${shown}`, redo: `Redo ${shown}` }}
        />
      </div>
      {open && error && <Failure message={error} onRetry={reload} />}
      {open && !error && (diff ? <Diff diff={diff} /> : <Loading>Loading…</Loading>)}
    </div>
  );
}
