import { expect, test } from 'vitest';
import { changesIn } from '#main/tools/browser/report.ts';
import { startCore, startTrusting } from '#tests/support/core.ts';

test('the browser is Off on a fresh install', async () => {
  const core = startCore();
  const tools = core.gate.registry.all.filter(({ category }) => category === 'Browser');
  expect(tools).toHaveLength(7);
  for (const { name } of tools) expect((await core.call(name)).reason).toContain('is Off');
});

test.each([
  ['browser_open', { url: 'localhost:3000' }],
  ['browser_click', { ref: 'e1' }],
  ['browser_close', {}],
])('with no window, %s says so', async (name, args) => {
  expect(await startTrusting().call(name, args)).toMatchObject({
    status: 'error',
    reason: expect.stringContaining('only in a chat in Sluice’s window'),
  });
});

test.each([
  'file:///notes.txt',
  'javascript:alert(1)',
  'chrome://gpu',
  'data:text/html,x',
  'view-source:http://a.test',
])('%s does not open', async (url) => {
  expect((await startTrusting().call('browser_open', { url })).reason).toContain('http or https');
});

test('a step gives what changed, counting repeated lines, or a new page whole', () => {
  const previous = ['list', '  "milk"', '  "tea"'];
  expect(changesIn({ previous, lines: ['list', '  "milk"', '  "milk"'] }).slice(1)).toEqual([
    '+ "milk"',
    '- "tea"',
  ]);
  expect(changesIn({ previous, lines: previous })).toEqual(['The snapshot has not changed.']);
  expect(changesIn({ previous, lines: ['heading "Bye"'] })).toEqual(['heading "Bye"']);
});
