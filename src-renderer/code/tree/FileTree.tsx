import { ContextMenu } from 'radix-ui';
import {
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { openFile } from '../pane.ts';
import { parentOf } from '../paths.ts';
import type { EntryAction } from './EntryDialog.tsx';
import { setExpanded, useTree } from './folders.ts';
import type { Row } from './rows.ts';
import { CURSOR_ID, TreeRow } from './TreeRow.tsx';

const ROW_HEIGHT = 24;

const MENU: [EntryAction, string][] = [
  ['file', 'New file…'],
  ['folder', 'New folder…'],
  ['rename', 'Rename…'],
  ['trash', 'Move to trash…'],
];

const isOpen = (row: Row): boolean => row.isFolder && useTree.getState().expanded.has(row.path);

function moveTo(path: string | undefined): void {
  if (path) useTree.setState({ cursor: path });
}

function activate(row: Row): void {
  if (row.isFolder) setExpanded([row.path], !isOpen(row));
  else openFile(row.path);
}

interface Props {
  rows: Row[];
  /** -1 until the user has been on a row. */
  cursor: number;
  onAction: (action: EntryAction) => void;
}

/** One stop for the Tab key. The focus stays on the tree, since rows come and go as it scrolls. */
export function FileTree({ rows, cursor, onAction }: Props): ReactNode {
  const list = useRef<VirtualizerHandle>(null);
  const current = rows[cursor];
  const mounted = useMemo(() => (cursor < 0 ? [] : [cursor]), [cursor]);

  const showCursor = useEffectEvent(() => list.current?.scrollToIndex(cursor, { align: 'nearest' }));
  useEffect(() => {
    if (current?.path) showCursor();
  }, [current?.path]);

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.floor((list.current?.viewportSize ?? 0) / ROW_HEIGHT);
    const step = (by: number) => (): void =>
      moveTo(rows[Math.max(0, Math.min(rows.length - 1, cursor + by))]?.path);
    const keys: Record<string, (() => void) | undefined> = {
      ArrowDown: step(1),
      ArrowUp: step(-1),
      PageDown: step(page),
      PageUp: step(-page),
      End: step(Infinity),
      Home: step(-Infinity),
      ...(current && {
        ArrowRight: () => current.isFolder && (isOpen(current) ? step(1)() : activate(current)),
        ArrowLeft: () =>
          isOpen(current) ? activate(current) : current.depth > 1 && moveTo(parentOf(current.path)),
        Enter: () => activate(current),
        ' ': () => activate(current),
        F2: () => onAction('rename'),
        Delete: () => onAction('trash'),
        Backspace: () => onAction('trash'),
      }),
    };
    if (!keys[event.key] || event.altKey) return;
    event.preventDefault();
    keys[event.key]?.();
  }

  function pointAt({ target }: MouseEvent): Row | undefined {
    const row = rows[Number((target as Element).closest<HTMLElement>('[data-index]')?.dataset.index)];
    moveTo(row?.path);
    return row;
  }

  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>
        <div
          role="tree"
          className="tree"
          aria-label="Files"
          aria-activedescendant={current && CURSOR_ID}
          tabIndex={0}
          onKeyDown={onKeyDown}
          onContextMenu={pointAt}
          onClick={(event) => {
            const row = pointAt(event);
            if (row) activate(row);
          }}
        >
          <Virtualizer ref={list} data={rows} itemSize={ROW_HEIGHT} keepMounted={mounted}>
            {(row, index) => <TreeRow key={row.path} row={row} index={index} isCursor={index === cursor} />}
          </Virtualizer>
        </div>
      </ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="floating menu" collisionPadding={8} loop>
          {MENU.slice(0, current ? undefined : 2).map(([action, label]) => (
            <ContextMenu.Item key={action} className="option" onSelect={() => onAction(action)}>
              {label}
            </ContextMenu.Item>
          ))}
          {current && (
            <ContextMenu.Item
              className="option"
              onSelect={() => void attempt(request('app.copy', { text: current.path }))}
            >
              Copy path
            </ContextMenu.Item>
          )}
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}
