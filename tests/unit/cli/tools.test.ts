import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInTools } from '#main/core.ts';
import { BIN, setUpCli } from '#tests/support/cli.ts';

const call = (tool: string, args: object, ...more: string[]) => [
  'tools',
  'call',
  tool,
  '--args',
  JSON.stringify(args),
  ...more,
];
const WRITE = { path: 'new.txt', content: 'hello' };

test('lists every tool with its level', async () => {
  const { value } = await setUpCli({ tools: { permissions: { grep: 'off' } } }).json(['tools', 'list']);
  expect(value).toHaveLength(builtInTools.length);
  expect(value).toContainEqual(expect.objectContaining({ name: 'grep', level: 'off', defaultLevel: 'ask' }));
});

test('Ask is refused in a pipe, --yes allows it once, and both are on record', async () => {
  const cli = setUpCli();
  const refused = await cli.json(call('write_file', WRITE), { input: '1\n' });
  expect(refused).toMatchObject({ code: 3, value: { status: 'refused' } });
  expect(refused.value.reason).toContain('tools.permissions.write_file full');
  expect(existsSync(join(cli.workspace, 'new.txt'))).toBe(false);

  expect(await cli.json(call('write_file', WRITE, '--yes'))).toMatchObject({ code: 0, stderr: '' });
  expect(cli.read('new.txt')).toBe('hello');
  expect(cli.saved()).toEqual({ tools: {} });

  expect((await cli.json(['log'])).value).toMatchObject([
    { status: 'ok', decider: { label: 'allowed once' }, args: WRITE },
    { status: 'refused' },
  ]);
  expect((await cli.run(['log', '--limit', '1'])).stdout).toMatch(/^.*write_file +ok .*allowed once\n$/);
  expect((await cli.json(['log', '--workspace', '..'])).value).toEqual([]);
});

test.each([
  ['a tool that is Off', call('grep', { pattern: 'a' }), 3],
  ['a path outside', call('read_file', { path: '../outside.txt' }), 3],
  ['a write in Plan mode', call('write_file', WRITE, '--mode', 'plan'), 3],
  ['a missing file', call('read_file', { path: 'missing.txt' }), 1],
  ['an unknown tool', call('reed_file', {}), 2],
  ['a misspelt argument', call('read_file', { file: 'a' }), 2],
  ['broken JSON', ['tools', 'call', 'read_file', '--args', '{path'], 2],
])('--yes does not get past %s', async (_, args, code) => {
  const result = await setUpCli({ tools: { permissions: { grep: 'off' } } }).json([...args, '--yes']);
  expect(result).toMatchObject({ code, value: { status: code === 3 ? 'refused' : 'error' } });
});

test('a pipe and --json get the output exactly, and JSON holds no raw control character', async () => {
  const text = 'a\x1b[31m\x9b\u202eb';
  const cli = setUpCli({ files: { 'a.txt': text } });
  const args = call('read_file', { path: 'a.txt' }, '--yes');
  const [piped, json] = await Promise.all([cli.run(args), cli.run([...args, '--json'])]);
  expect(piped.stdout).toContain(text);
  expect(JSON.parse(json.stdout).output).toBe(piped.stdout);
  expect(json.stdout).toMatch(/^[ -~]+\n$/);
});

test('large output reaches a slow reader whole, and a closed pipe is quiet', async () => {
  const text = `${'x'.repeat(99)}\n`.repeat(30_000) + 'end';
  const cli = setUpCli({ files: { 'big.txt': text } });
  const args = call('read_file', { path: 'big.txt', full_result: true }, '--yes');
  const through = (reader: string) =>
    cli.startProgram('sh', ['-c', `node "$@" | ${reader}`, 'sh', BIN, ...args]).ended;
  expect((await through('(sleep 1; cat)')).stdout === text).toBe(true);
  expect(await through('head -c 3')).toMatchObject({ stdout: 'xxx', stderr: '' });
});

test('takes arguments too large for a command line from standard input', async () => {
  const cli = setUpCli();
  const content = 'é'.repeat(300_000);
  const input = JSON.stringify({ path: 'new.txt', content });
  await cli.run(['tools', 'call', 'write_file', '--args', '-', '--yes'], { input });
  expect(cli.read('new.txt') === content).toBe(true);
});

test('explains a call without running or recording it', async () => {
  const cli = setUpCli({ tools: { permissions: { write_file: 'full' } } });
  const explain = ['policy', 'explain', 'write_file', '--args', JSON.stringify(WRITE)];
  const target = join(cli.workspace, 'new.txt');
  expect((await cli.json(explain)).value).toEqual({
    decision: 'allow',
    reason: 'write_file is on Full',
    effects: expect.arrayContaining([{ kind: 'write', target }]),
  });
  expect(await cli.json([...explain, '--mode', 'plan'])).toMatchObject({
    code: 0,
    value: { decision: 'deny' },
  });
  expect(existsSync(target)).toBe(false);
  expect((await cli.json(['log'])).value).toEqual([]);
  expect((await cli.run(['policy', 'explain', 'nope', '--args', '-'])).code).toBe(2);
});

test('answers each line of input with one line, bad ones too', async () => {
  const input = ['{"path":"a"}\r', '{oops', '', '{"path":"../b"}', '{"path":"c\u2028d"}'].join('\n');
  const { code, stdout } = await setUpCli().run(['policy', 'explain', 'read_file', '--args', '-', '--json'], {
    input,
  });
  const answers = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(answers.map(({ decision, invalid }) => (invalid ? 'invalid' : decision))).toEqual([
    'ask',
    'invalid',
    'invalid',
    'deny',
    'ask',
  ]);
  expect(code).toBe(0);
});
