import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromEditor, toEditor } from '#main/workspace/edited-text.ts';

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const edit = (bytes: Buffer, change: (text: string) => string) =>
  fromEditor(bytes, change(toEditor(bytes)!.text));

test.each([
  ['CRLF', latin1('a\r\nb\r\n'), latin1('a\r\nb\r\nnew\r\n')],
  ['a byte order mark', Buffer.from('\ufeffa\nb\n'), Buffer.from('\ufeffa\nb\nnew\n')],
  ['UTF-16', utf16('é\r\nb\r\n'), utf16('é\r\nb\r\nnew\r\n')],
  ['UTF-16BE', utf16('é\nb\n').swap16(), utf16('é\nb\nnew\n').swap16()],
  ['Windows-1252', latin1('caf\xe9 \x99\nb\n'), latin1('caf\xe9 \x99\nb\nnew\n')],
  ['a stray byte in UTF-8', latin1('\xc3\xa9 \x99\nb\n'), latin1('\xc3\xa9 \x99\nb\nnew\n')],
  ['a lone CR', latin1('a\rz\nb\n'), latin1('a\rz\nb\nnew\n')],
  ['no final line ending', latin1('a\r\nb'), latin1('a\r\nb\r\nnew')],
])('a save keeps %s', (_name, before, after) => {
  expect(edit(before, (text) => text.replace('b', 'b\nnew'))).toEqual(after);
});

test('with mixed endings each line keeps its own, however many lines come in above it', () => {
  const saved = edit(latin1('a\r\nb\nc\r\nd\ne\r\n'), (text) => `top\n${text.replace('d', 'D')}`);
  expect(saved.toString()).toBe('top\r\na\r\nb\nc\r\nD\ne\r\n');
});

test('what the file cannot store is refused', () => {
  expect(() => edit(latin1('caf\xe9\n'), (text) => `${text}→`)).toThrow('windows-1252, which has no "→"');
  const damaged = latin1('\xc3\xa9 \x99\n');
  expect(() => edit(damaged, (text) => `x${text}`)).toThrow('Type over it first');
  expect(edit(damaged, (text) => text.replace('\ufffd', '™')).toString()).toBe('é ™\n');
});

test('any text comes back as it was saved, and an unchanged one leaves every byte alone', async () => {
  const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units) });
  await fc.assert(
    fc.property(
      textOf('a', 'é', '\n', '\r\n'),
      textOf('a', 'b', '😀', '\n'),
      fc.boolean(),
      (old, text, wide) => {
        const before = wide ? utf16(old) : Buffer.from(old);
        expect(edit(before, (same) => same)).toEqual(before);
        expect(toEditor(fromEditor(before, text))?.text).toBe(text);
      },
    ),
  );
});
