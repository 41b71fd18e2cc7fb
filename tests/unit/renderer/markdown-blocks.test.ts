import * as fc from 'fast-check';
import { Lexer } from 'marked';
import { expect, test } from 'vitest';
import { createBlockLexer } from '#renderer/markdown/blocks.ts';

const BLOCKS = [
  '# Title',
  'Some *text*',
  '- a\n- b',
  '1. one\n\n   more',
  '```js\na\n\nb\n```',
  '> quote',
  '| a |\n|---|\n| 1 |',
  '---',
  '    code',
  '[x]',
  '[x]: https://a.example',
  '<div>',
  'a\r\nb',
];

test('a text lexed as it streams in gives the same blocks as the text lexed whole', async () => {
  const texts = fc.array(fc.constantFrom(...BLOCKS), { maxLength: 12 }).map((blocks) => blocks.join('\n\n'));
  await fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 20 }), (text, step) => {
      const lex = createBlockLexer();
      for (let end = 0; end < text.length; end += step) lex(text.slice(0, end));
      expect([...lex(text)]).toEqual([...Lexer.lex(text)]);
    }),
    { numRuns: 500 },
  );
});

test('settled blocks keep their identity, so they are not rendered again', () => {
  const lex = createBlockLexer();
  const [first] = lex('one\n\ntwo\n\nthree');
  expect(lex('one\n\ntwo\n\nthree and four')[0]).toBe(first);
});
