import { existsSync, readFileSync } from 'node:fs';
import * as XLSX from '@e965/xlsx';
import { expect, test } from 'vitest';
import { startCore, startTrusting } from '#tests/support/core.ts';
import { readSample } from './samples.ts';

async function create(args: { path: string; [name: string]: unknown }) {
  const core = startTrusting();
  expect((await core.call('create_document', args)).output).toMatch(/^Created/);
  return readFileSync(core.path(args.path));
}

const cellsOf = (bytes: Buffer) => XLSX.read(bytes, { dense: true }).Sheets.Sheet1!['!data']!.flat();

test('Markdown survives the trip through Word', async () => {
  const content = [
    '# 报告 שלום',
    'Some **bold**, *italic* and ~~struck~~ <text> & a [link](https://example.com/).',
    '- one\n    1. first\n    2. second\n- two',
    '| **a** | **b** |\n|---|---|\n| x \\| y | two<br>lines |',
  ].join('\n\n');
  expect(await readSample(await create({ path: 'new/a.docx', content }))).toBe(content);
});

test('control characters do not spoil a Word file', async () => {
  expect(await readSample(await create({ path: 'a.docx', content: 'a\x1bb&#1;c' }))).toBe('abc');
});

test('a PDF wraps and breaks pages without losing a word', async () => {
  const words = Array.from({ length: 3000 }, (_, index) => `w${index}`);
  const [prose, code, cell] = [0, 1000, 2000].map((start) => words.slice(start, start + 1000).join(' '));
  const content = `# Привет γειά Việt →\n\n7. ${prose}\n\n~~~\n${code}\n~~~\n\n| a |\n|---|\n| ${cell} |`;
  const text = await readSample(await create({ path: 'a.pdf', content }));
  expect(text).toContain('Привет γειά Việt →\n7. w0');
  expect(text).toContain('## Page 3');
  expect(text.match(/w\d+/g)).toEqual(words);
});

test('text never becomes a formula', async () => {
  const texts = ['=1+1', '+A1', '-A1', '@SUM(A1)', '007', '_x0041_'];
  for (const source of [{ rows: [texts] }, { content: texts.join() }]) {
    const cells = cellsOf(await create({ path: 'a.xlsx', ...source }));
    expect(cells.map(({ t, v, f }) => [t, v, f])).toEqual(texts.map((text) => ['s', text, undefined]));
  }
});

test.each([
  'a;b;c\n12.50;12345678901234567890;1e3',
  '| a | b | c |\n|-|-|-|\n| 12.50 | 12345678901234567890 | 1e3 |',
])('text becomes a number only where it looks the same: %j', async (content) => {
  expect(cellsOf(await create({ path: 'a.xlsx', content })).slice(3)).toMatchObject([
    { v: 12.5, w: '12.50' },
    { v: '12345678901234567890' },
    { v: '1e3' },
  ]);
});

test('a workbook has its sheets, with typed cells', async () => {
  const sheets = [
    { name: 'Sheet1', rows: [[1.5, true, '2']] },
    { name: 'More', rows: [[null, 'x']] },
  ];
  const bytes = await create({ path: 'a.XLSX', sheets });
  expect(cellsOf(bytes).map(({ v }) => v)).toEqual([1.5, true, '2']);
  expect(await readSample(bytes, { sheet: 'More' })).toContain('| Row | B |');
});

test.each([
  [{ path: 'a.pdf', content: '你好' }, 'cannot show "你"'],
  [{ path: 'a.pdf', content: 'שלום' }, 'make a .docx'],
  [{ path: 'a.txt', content: 'a' }, 'must end in .docx'],
  [{ path: 'a.docx', rows: [['a']] }, 'Markdown in content'],
  [{ path: 'a.xlsx', rows: [['a']], content: 'b' }, 'exactly one of'],
  [{ path: 'a.xlsx', sheets: [{ name: 'a/b', rows: [] }] }, 'cannot be called "a/b"'],
  [{ path: 'a.xlsx', content: 'a,"b' }, 'quotes in row 1'],
])('%j is an error, and writes nothing', async (args, message) => {
  const core = startTrusting();
  expect((await core.call('create_document', args)).output).toContain(message);
  expect(existsSync(core.path(args.path))).toBe(false);
});

test('the question shows the content, and says that a file is replaced and can come back', async () => {
  const core = startCore({ files: { 'a.docx': 'old' }, tools: { permissions: { create_document: 'ask' } } });
  const stop = new AbortController();
  const call = core.call('create_document', { path: 'a.docx', content: '# New' }, { signal: stop.signal });
  expect((await core.nextApproval())!.prompt).toMatchObject({
    action: { verb: 'Overwrite' },
    undo: 'can-be-undone',
    preview: {
      files: [
        { remark: expect.stringContaining('replaces the existing file'), hunks: [{ lines: ['+# New'] }] },
      ],
    },
  });
  stop.abort();
  await call;
  expect(core.read('a.docx')).toBe('old');
});
