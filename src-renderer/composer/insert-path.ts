// A file goes into a message as its path and nothing more, so that reading it is a call like any other.
import { flushSync } from 'react-dom';
import { useApp } from '#renderer/state/app.ts';
import { changeDraft, composerField } from '#renderer/state/drafts.ts';
import { useView } from '#renderer/state/view.ts';

/** Replaces the text from `start` to the cursor, or else the selection. */
export function insertPaths(paths: string[], start?: number): void {
  const field = composerField.current;
  if (!field || paths.length === 0) return;
  const before = field.value.slice(0, start ?? field.selectionStart);
  const words = paths.map((path) => (/\s/.test(path) ? `\`${path}\`` : path)).join(' ');
  const head = `${before}${/\S$/.test(before) ? ' ' : ''}${words} `;
  const text = head + field.value.slice(field.selectionEnd).replace(/^ /, '');
  flushSync(() => changeDraft(useView.getState().chatId, { text }));
  field.focus();
  field.setSelectionRange(head.length, head.length);
}

export function insertDropped(files: FileList): void {
  const { workspace, platform } = useApp.getState();
  const inside = workspace.path + (platform === 'win32' ? '\\' : '/');
  const paths = Array.from(files, (file) => window.sluice.pathOf(file)).filter(Boolean);
  insertPaths(paths.map((path) => (path.startsWith(inside) ? path.slice(inside.length) : path)));
}
