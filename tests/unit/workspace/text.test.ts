import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { computeDiff } from '#main/workspace/diff.ts';
import { applyChange } from '#main/workspace/text-change.ts';

const bytes = (text) => Buffer.from(text, 'latin1');
const replace = (before, oldText, newText, all = false) =>
  applyChange(before, { kind: 'replace', oldText, newText, all });
const utf16 = (text, bigEndian) =>
  bigEndian ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, 'utf16le');

describe('an edit keeps every other byte', () => {
  test.each([
    ['CRLF', 'a\r\nb\r\n', 'a', 'x\ny', 'x\r\ny\r\nb\r\n'],
    ['LF text in a CRLF file', 'a\r\nb', 'a\nb', 'c\nd', 'c\r\nd'],
    ['CRLF text in an LF file', 'a\nb\n', 'a\r\nb', 'a\r\nc', 'a\nc\n'],
    ['mixed endings', 'a\r\nb\nc\r\nd', 'a\nb\nc\nd', 'A\nb\nc\nD', 'A\r\nb\nc\r\nD'],
    ['a last line with no ending', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['a legacy byte', 'a\nb\n\x99\n', 'a', 'é', '\xe9\nb\n\x99\n'],
    ['a stray byte in UTF-8', 'a \xc3\xa9 \x99', 'a', 'ü', '\xc3\xbc \xc3\xa9 \x99'],
    ['a BOM', '\xef\xbb\xbfa', 'a', 'b', '\xef\xbb\xbfb'],
    ['replacement patterns', 'a', 'a', '$& $1', '$& $1'],
  ])('with %s', (_, before, oldText, newText, after) => {
    expect(replace(bytes(before), oldText, newText)).toEqual(bytes(after));
  });

  test.each([false, true])('in UTF-16 (big-endian: %s)', (bigEndian) => {
    expect(replace(utf16('\ufeffa\r\n😀\ud800', bigEndian), 'a\n😀', '日\n😁')).toEqual(
      utf16('\ufeff日\r\n😁\ud800', bigEndian),
    );
  });

  test('on generated files, and agrees with a plain replacement', async () => {
    const piece = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', 'é', '😀'), maxLength: 12 });
    await fc.assert(
      fc.property(
        piece,
        piece,
        piece,
        fc.constantFrom('\n', '\r\n'),
        fc.constantFrom('utf8', 'utf16le'),
        (text, oldText, newText, ending, encoding) => {
          fc.pre(oldText !== '');
          const saved = (content) => Buffer.from(`\ufeff${content.replaceAll('\n', ending)}`, encoding);
          const before = `x\n${text}${oldText}${text}${oldText}`;
          expect(replace(saved(before), oldText, newText, true)).toEqual(
            saved(before.replaceAll(oldText, () => newText)),
          );
        },
      ),
      { seed: 3, numRuns: 2000 },
    );
  });
});

test.each([
  ['a a', 'a', 'b', 'matches 2 times'],
  ['aaa', 'aa', 'b', 'matches 2 times'],
  ['a', 'b', 'c', 'not found'],
  ['\tif (a)', '  if (a)', 'b', 'spaces and tabs'],
  ['a\x99', 'a', '日', 'windows-1252'],
  ['a\0', 'a', 'b', 'binary'],
])('an edit of %j from %j to %j fails: %s', (before, oldText, newText, cause) => {
  expect(() => replace(bytes(before), oldText, newText)).toThrow(cause);
});

test.each([
  ['overwrite', '\xef\xbb\xbfold', 'new', '\xef\xbb\xbfnew'],
  ['overwrite', '\xef\xbb\xbfold', '\ufeffnew', '\xef\xbb\xbfnew'],
  ['overwrite', 'a\r\nb\r\n', 'c\nd\n', 'c\r\nd\r\n'],
  ['overwrite', 'a\n', 'c\r\n', 'c\r\n'],
  ['append', '\x99\r\n', 'é\n', '\x99\r\n\xe9\r\n'],
])('%s of %j with %j keeps the file’s style', (kind, before, text, after) => {
  expect(applyChange(bytes(before), { kind, text })).toEqual(bytes(after));
});

test('a diff, applied to the old lines, gives the new ones, even when it ran out of time', async () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', 'c', 'c', ''), { maxLength: 40, size: 'max' });
  const file = (content) => Buffer.from(content.map((line) => `${line}\n`).join(''));
  await fc.assert(
    fc.property(lines, lines, fc.constantFrom(-1, 5000), (before, after, timeout) => {
      const { diff } = computeDiff({ path: 'a', before: file(before), after: file(after) }, timeout);
      const patched = [...before];
      for (const { newStart, lines: rows } of diff.hunks) {
        const side = (other) => rows.filter((row) => row[0] !== other).map((row) => row.slice(1));
        expect(patched.splice(newStart - 1, side('+').length, ...side('-'))).toEqual(side('+'));
      }
      expect(patched).toEqual(after);
      expect(diff.added - diff.removed).toBe(after.length - before.length);
    }),
    { seed: 5, numRuns: 500 },
  );
});
