// Every kind of preview becomes one flat list of lines, which can be shown a screenful at a time.
import type { DiffHunk, FileDiff, Preview } from '#preload/calls.ts';

export interface Line {
  kind: 'plain' | 'context' | 'added' | 'removed' | 'remark' | 'title';
  text: string;
  /** In the old file for a removed line, otherwise in the new. */
  number?: number;
}

/** A longer line goes on in further rows, so that no single row is slow to lay out. */
const ROW = /.{1,1000}/gsu;

function rowsOf(line: Line): Line[] {
  if (line.text.length <= 1000) return [line];
  return Array.from(line.text.matchAll(ROW), ([text], index) => ({
    kind: line.kind,
    text,
    number: index === 0 ? line.number : undefined,
  }));
}

function hunkLines({ oldStart, newStart, lines }: DiffHunk): Line[] {
  let [before, after] = [oldStart, newStart];
  return lines.flatMap((line) => {
    const text = line.slice(1);
    if (line.startsWith('\\')) return rowsOf({ kind: 'remark', text: text.trim() });
    if (line.startsWith('-')) return rowsOf({ kind: 'removed', text, number: before++ });
    if (line.startsWith('+')) return rowsOf({ kind: 'added', text, number: after++ });
    before++;
    return rowsOf({ kind: 'context', text, number: after++ });
  });
}

function fileLines({ path, hunks, remark }: FileDiff, titled: boolean): Line[] {
  const gap: Line = { kind: 'remark', text: '⋯' };
  return [
    ...(titled ? [{ kind: 'title', text: path } as const] : []),
    ...(remark ? [{ kind: 'remark', text: remark } as const] : []),
    ...hunks.flatMap((hunk, index) => (index === 0 ? hunkLines(hunk) : [gap, ...hunkLines(hunk)])),
  ];
}

export function textLines(text: string): Line[] {
  if (!text) return [];
  return text
    .replace(/\n$/, '')
    .split('\n')
    .flatMap((line) => rowsOf({ kind: 'plain', text: line }));
}

export function previewLines(preview: Preview | undefined): Line[] {
  switch (preview?.kind) {
    case undefined:
      return [];
    case 'text':
      return [...textLines(preview.text), ...(preview.files ?? []).flatMap((file) => fileLines(file, true))];
    case 'command':
      return [
        ...(preview.cwd === '.' ? [] : rowsOf({ kind: 'remark', text: `in ${preview.cwd}` })),
        ...textLines(preview.line),
      ];
    case 'diff':
      return preview.files.flatMap((file) => fileLines(file, preview.files.length > 1));
    case 'todos':
      return preview.todos.map(({ text, status }) => ({ kind: 'plain', text: `${status}: ${text}` }));
  }
}
