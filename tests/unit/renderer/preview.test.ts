import { expect, test } from 'vitest';
import { previewLines, textLines } from '#renderer/preview/lines.ts';
import { revealHidden } from '#renderer/ui/hidden-characters.ts';

test('a diff numbers removed lines by the old file and the others by the new', () => {
  const hunks = [
    { oldStart: 10, newStart: 20, lines: [' a', '-b', '+c', '+d', ' e', '-f', '\\ No newline'] },
  ];
  const lines = previewLines({
    kind: 'diff',
    files: [{ path: 'x', change: 'modify', added: 2, removed: 2, hunks }],
  });
  expect(lines.map(({ kind, number }) => `${kind} ${number}`)).toEqual([
    'context 20',
    'removed 11',
    'added 21',
    'added 22',
    'context 23',
    'removed 13',
    'remark undefined',
  ]);
});

test('a very long line is shown whole, in rows that split no character', () => {
  const line = `x${'🙂'.repeat(3000)}\r`;
  const rows = textLines(line).map(({ text }) => text);
  expect(rows.length).toBeGreaterThan(1);
  expect(rows.every((row) => row.isWellFormed())).toBe(true);
  expect(rows.join('')).toBe(line);
});

test.each([
  ['\u202e', 'U+202E'],
  ['\u2066', 'U+2066'],
  ['\u200b', 'U+200B'],
  ['\u00a0', 'U+00A0'],
  ['\u3164', 'U+3164'],
  ['\u{e0041}', 'U+E0041'],
  ['\ud800', 'U+D800'],
  ['\n', 'LF'],
  ['\r', 'CR'],
])('the hidden character %j is named %s', (character, name) => {
  expect(revealHidden(`a${character}b`).map(({ text }) => text)).toEqual(['a', name, 'b']);
});

test('ordinary text of any script is left alone', () => {
  const text = 'a b\té 日本 שלום 🙂';
  expect(revealHidden(text)).toEqual([{ text, hidden: false }]);
});
