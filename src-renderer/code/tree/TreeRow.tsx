import { ChevronDown, ChevronRight, CircleAlert, File } from 'lucide-react';
import type { ReactNode } from 'react';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Spinner } from '#renderer/ui/Status.tsx';
import { useTree } from './folders.ts';
import type { Row } from './rows.ts';

const LETTERS = {
  added: 'A',
  modified: 'M',
  deleted: 'D',
  renamed: 'R',
  untracked: 'U',
  conflicted: '!',
  within: '•',
};

export const CURSOR_ID = 'tree-cursor';

export function TreeRow({ row, index, isCursor }: { row: Row; index: number; isCursor: boolean }): ReactNode {
  const open = useTree(({ expanded }) => row.isFolder && expanded.has(row.path));
  const folder = useTree(({ folders }) => (open ? folders.get(row.path) : undefined));
  const mark = useTree(({ marks }) => marks.get(row.path));
  const error = folder && 'error' in folder ? folder.error : undefined;
  const state =
    error ?? (mark === 'within' ? 'holds changes' : (mark ?? (row.ignored ? 'ignored' : undefined)));
  const Icon = !row.isFolder
    ? File
    : error
      ? CircleAlert
      : !open
        ? ChevronRight
        : folder
          ? ChevronDown
          : Spinner;
  return (
    <div
      id={isCursor ? CURSOR_ID : undefined}
      role="treeitem"
      className="tree-row"
      style={{ paddingLeft: row.depth * 12 - 4 }}
      title={state ? `${row.path}: ${state}` : row.path}
      aria-label={state ? `${row.name}, ${state}` : row.name}
      aria-level={row.depth}
      aria-posinset={row.place}
      aria-setsize={row.siblings}
      aria-expanded={row.isFolder ? open : undefined}
      aria-selected={isCursor}
      data-index={index}
      data-ignored={row.ignored && !mark}
      data-mark={mark}
    >
      <Icon />
      <span className="grow truncate">
        <Literal>{row.name}</Literal>
        {error && <span className="bad"> {error}</span>}
      </span>
      {mark && <span className="git-mark" data-letter={LETTERS[mark]} />}
    </div>
  );
}
