import { expect, test } from 'vitest';
import { setUpCli } from '#tests/support/cli.ts';

// Libraries that read data from beside their own source can work in the other tests and fail once bundled.
test.each(['a.docx', 'a.pdf', 'a.xlsx'])('the built program writes and reads %s', async (path) => {
  const cli = setUpCli({ tools: { permissions: { create_document: 'full', read_document: 'full' } } });
  const call = async (tool: string, args: object) =>
    (await cli.json(['tools', 'call', tool, '--args', JSON.stringify(args)])).value.output;
  expect(await call('create_document', { path, content: 'Привет' })).toMatch(/^Created/);
  expect(await call('read_document', { path })).toContain('Привет');
});
