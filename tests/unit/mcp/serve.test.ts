import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import {
  ElicitRequestSchema,
  ToolListChangedNotificationSchema,
  type ElicitResult,
} from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, REPOSITORY, setUpCli } from '#tests/support/cli.ts';

type Person = (signal: AbortSignal) => ElicitResult | Promise<ElicitResult>;

const says = (content: ElicitResult['content']): ElicitResult => ({ action: 'accept', content });
const write = { path: 'a.txt', content: 'new\n' };

/** The SDK's own client. Without a `person` it does not offer elicitation. */
async function serve(options: Parameters<typeof setUpCli>[0] = {}, person?: Person) {
  const cli = setUpCli({ files: { 'a.txt': 'old\n' }, ...options });
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: person ? { elicitation: {} } : {} },
  );
  const forms: { message: string }[] = [];
  if (person) {
    client.setRequestHandler(ElicitRequestSchema, ({ params }, { signal }) => {
      forms.push(params);
      return person(signal);
    });
  }
  const env = { SLUICE_HOME: cli.home, SLUICE_LOCAL_SERVERS: '' };
  const args = [BIN, 'mcp', 'serve', '--workspace', cli.workspace];
  await client.connect(new StdioClientTransport({ command: 'node', args, env }));
  onTestFinished(() => client.close());
  return {
    ...cli,
    client,
    forms,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    setTools: (tools: object) => writeFileSync(cli.settingsPath, JSON.stringify({ tools })),
    statuses: async () => (await cli.json(['log'])).value.map(({ status }) => status),
    async call(name: string, args: object, more = {}) {
      const result = await client.callTool({ name, arguments: { ...args } }, undefined, more);
      return { ...result, text: result.content[0].text };
    },
  };
}

test('an Off tool, a deny rule and the boundary hold, and Ask is refused with the way to allow it', async () => {
  const s = await serve({
    files: { 'a.txt': 'old\n', 'private/pay.txt': 'figures' },
    tools: {
      permissions: { read_file: 'full', delete_path: 'off' },
      rules: [{ action: 'deny', path: 'private' }],
    },
  });
  expect(await s.names()).toEqual(expect.arrayContaining(['read_file', 'git_status']));
  for (const name of ['delete_path', 'search_tools', 'todo_write'])
    expect(await s.names()).not.toContain(name);
  expect(await s.call('read_file', { path: 'a.txt' })).toMatchObject({ isError: false, text: 'old\n' });
  for (const [tool, args, reason] of [
    ['delete_path', { path: 'a.txt' }, 'delete_path is Off'],
    ['read_file', { path: 'private/pay.txt' }, 'A deny rule'],
    ['read_file', { path: '../beside.txt' }, 'outside the workspace'],
    ['read_file', { file: 'a.txt' }, 'Wrong arguments'],
    ['write_file', write, 'sluice config set tools.permissions.write_file full'],
  ] as const) {
    expect(await s.call(tool, args)).toMatchObject({ isError: true, text: expect.stringContaining(reason) });
  }
  await expect(s.call('no_such_tool', {})).rejects.toThrow('There is no tool');
  expect(s.read('a.txt')).toBe('old\n');
});

test('Ask goes to the client with the preview; only a yes runs it, and sluice undo takes it back', async () => {
  const answers = [
    { action: 'decline' } as const,
    says({ choice: 'cancel', note: 'Not that file.' }),
    says({ choice: 'sure' }),
    says({ choice: 'once' }),
    says({ choice: 'always' }),
    says({ answer: 'Blue' }),
  ];
  const s = await serve({}, () => answers.shift()!);
  for (const reason of ['declined', 'Not that file.', 'no usable answer']) {
    expect((await s.call('write_file', write)).text).toContain(reason);
    expect(s.read('a.txt')).toBe('old\n');
  }
  expect(s.forms[0].message).toMatch(/-old\n +\+new\n[^]*write_file is on Ask/);

  expect((await s.call('write_file', write)).isError).toBe(false);
  expect(s.read('a.txt')).toBe('new\n');
  expect((await s.run(['undo'])).code).toBe(0);
  expect(s.read('a.txt')).toBe('old\n');

  await s.call('write_file', write);
  await s.call('write_file', { ...write, content: 'newer\n' });
  expect([s.read('a.txt'), s.saved().tools.permissions]).toEqual(['newer\n', { write_file: 'full' }]);
  expect((await s.call('ask_user', { question: 'Which colour?' })).text).toContain('Blue');
});

test('turning a tool Off changes the list, and withdraws the question about it', async () => {
  const withdrawn = Promise.withResolvers<ElicitResult>();
  // The SDK's client ignores the cancelling of request 0, so the question in view is the second.
  const people: Person[] = [
    () => ({ action: 'cancel' }),
    (signal) => {
      signal.addEventListener('abort', () => withdrawn.resolve({ action: 'cancel' }));
      s.setTools({ permissions: { write_file: 'off' } });
      return withdrawn.promise;
    },
  ];
  const s = await serve({}, (signal) => people.shift()!(signal));
  const changed = new Promise((resolve) =>
    s.client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
  );
  await s.call('write_file', write);
  expect((await s.call('write_file', write)).text).toContain('write_file is Off');
  await Promise.all([withdrawn.promise, changed]);
  expect(await s.names()).not.toContain('write_file');
});

test('a command reports progress and ends when the client cancels it', async () => {
  const s = await serve({ tools: { permissions: { execute_command: 'full' } } });
  const stop = new AbortController();
  const onprogress = ({ message }) => message.includes('started') && stop.abort();
  const command = 'echo started; sleep 50; touch late';
  await expect(s.call('execute_command', { command }, { signal: stop.signal, onprogress })).rejects.toThrow(
    'abort',
  );
  await expect.poll(s.statuses).toEqual(['cancelled']);
  expect(existsSync(join(s.workspace, 'late'))).toBe(false);
});

test('an image comes as an image', async () => {
  const picture = readFileSync(join(REPOSITORY, 'docs', 'images', 'approval.png'));
  const s = await serve({ files: { 'a.png': picture }, tools: { permissions: { read_file: 'full' } } });
  expect((await s.call('read_file', { path: 'a.png' })).content[1]).toEqual({
    type: 'image',
    mimeType: 'image/png',
    data: picture.toString('base64'),
  });
});

test('standard output holds nothing but the protocol, and a hang-up ends the call that waits', async () => {
  const cli = setUpCli({ settings: { unknown_key: true } });
  const { child, seen, ended } = cli.start(['mcp', 'serve']);
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  send({
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: { elicitation: {} }, clientInfo },
  });
  child.stdin.write('not JSON\n');
  send({ id: 2, method: 'tools/call', params: { name: 'write_file', arguments: write } });
  await expect.poll(() => seen.stdout).toContain('elicitation/create');
  child.stdin.end();
  const { code, stdout } = await ended;
  expect(code).toBe(0);
  for (const line of stdout.trim().split('\n')) expect(JSON.parse(line).jsonrpc).toBe('2.0');
  expect((await cli.json(['log'])).value).toMatchObject([{ status: 'cancelled' }]);
});
