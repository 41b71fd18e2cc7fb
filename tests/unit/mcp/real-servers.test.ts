import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '#tests/support/folders.ts';
import { realServer } from '#tests/support/mcp-servers.ts';
import { everythingOver, startWithServers } from '#tests/support/mcp.ts';

const ENTRIES = {
  stdio: async () => realServer('everything', 'stdio'),
  'Streamable HTTP': async () => ({ url: (await everythingOver('streamableHttp')).url }),
  'SSE, detected': async () => ({ url: (await everythingOver('sse')).url }),
};

test.each(Object.entries(ENTRIES))('server-everything over %s', async (_, entry) => {
  const core = await startWithServers({ all: await entry() });
  const call = (name: string, args = {}, options = {}) => core.call(`mcp__all__${name}`, args, options);
  expect(core.server('all').status).toBe('connected');

  const echo = await call('echo', { message: 'héllo ☃' });
  expect(echo.output).toMatch(/^<(untrusted-\w+) source="mcp__all__echo".*\nEcho: héllo ☃\n<\/\1>$/);

  const image = await call('get-tiny-image');
  expect(image.images).toEqual([{ mediaType: 'image/png', data: expect.stringMatching(/^iVBOR/) }]);
  expect(image.output).not.toContain('iVBOR');

  const structured = await call('get-structured-content', { location: 'Chicago' });
  expect(structured.output.match(/"temperature":\d+/g)).toHaveLength(1);
  expect((await call('get-resource-links', { count: 2 })).output).toMatch(/\[resource link: demo:/);
  for (const resourceType of ['Text', 'Blob']) {
    const { output } = await call('get-resource-reference', { resourceType, resourceId: 1 });
    expect(output).toMatch(/\[resource: demo:.*\]\nResource 1: This is a/);
  }

  const live: unknown[] = [];
  const onChange = (summary: { live?: string }) => live.push(summary.live);
  await call('trigger-long-running-operation', { duration: 0.2, steps: 4 }, { onChange });
  expect(live).toEqual(expect.arrayContaining(['25%', '50%']));

  const stopper = new AbortController();
  const stopped = await call(
    'trigger-long-running-operation',
    { duration: 50, steps: 1000 },
    { signal: stopper.signal, onChange: (summary: { live?: string }) => summary.live && stopper.abort() },
  );
  expect(stopped.status).toBe('cancelled');

  const eliciting = call('trigger-elicitation-request');
  const first = await core.nextQuestion();
  expect(first.prompt.asker).toBe('The MCP server all');
  first.reply('Ada');
  (await core.nextQuestion()).reply('Skip the rest');
  expect((await eliciting).output).toContain('Name: Ada');
});

test.each(['streamableHttp', 'sse'] as const)(
  'carries on after the %s server restarts',
  async (transport) => {
    const first = await everythingOver(transport);
    const core = await startWithServers({ all: { url: first.url } });
    const onChange = ({ live }: { live?: string }) => live && void first.kill();
    const cut = await core.call(
      'mcp__all__trigger-long-running-operation',
      { duration: 50, steps: 500 },
      { onChange },
    );
    expect(cut.output).toContain('may or may not have run');

    await everythingOver(transport, first.port);
    expect((await core.call('mcp__all__get-sum', { a: 2, b: 3 })).output).toContain('is 5');
  },
);

test('server-filesystem asks even for a tool that calls itself read-only, and obeys allowed_tools', async () => {
  const folder = tempFolder({ 'My Work/a.txt': 'first line\n' });
  const entry = {
    ...realServer('filesystem', join(folder, 'My Work')),
    allowed_tools: ['mcp__files__read_t*'],
  };
  const core = await startWithServers({ files: entry }, { tools: {} });
  expect(core.toolNames()).toEqual(['mcp__files__read_text_file']);
  expect(core.gate.registry.find('mcp__files__read_text_file')?.hint).toBe('read-only');

  const reading = core.call('mcp__files__read_text_file', { path: join(folder, 'My Work/a.txt') });
  await (await core.nextApproval()).answer({ choice: 'always', scope: 'everywhere' });
  expect((await reading).output.match(/first line/g)).toHaveLength(1);

  const outside = await core.call('mcp__files__read_text_file', { path: join(folder, 'b.txt') });
  expect(outside).toMatchObject({
    status: 'error',
    output: expect.stringMatching(/^<untrusted.*\n.*Access denied/),
  });
  expect(core.approvals).toHaveLength(1);
});

test('server-memory gets its variables, and keeps what it is told', async () => {
  const file = join(tempFolder(), 'memory.jsonl');
  const core = await startWithServers({
    memory: { ...realServer('memory'), env: { MEMORY_FILE_PATH: file } },
  });
  const entities = [{ name: 'Sluice', entityType: 'app', observations: ['has a gate'] }];
  await core.call('mcp__memory__create_entities', { entities });
  await core.connection('memory').restart();
  expect((await core.call('mcp__memory__search_nodes', { query: 'gate' })).output).toContain('Sluice');
  expect(readFileSync(file, 'utf8')).toContain('has a gate');
});
