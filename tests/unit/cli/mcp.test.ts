import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { markServerArgs } from '#main/cli/server-args.ts';
import { treeOf } from '#main/shell/tree.ts';
import { setUpCli } from '#tests/support/cli.ts';
import { tempFolder } from '#tests/support/folders.ts';
import { protectedHttp, scriptedStdio, tool } from '#tests/support/mcp-servers.ts';
import { visit } from '#tests/support/mcp.ts';

test('add, list, test, call and remove, starting only the server that is needed', async () => {
  const [wanted, other] = [scriptedStdio(tempFolder()), scriptedStdio(tempFolder())];
  const cli = setUpCli({ tools: { mcp_servers: { other: other.entry } } });
  const args = [
    ...wanted.entry.args,
    '-y',
    '--read-only',
    '--env',
    'A=1',
    '--json',
    '-h',
    '--version',
    '',
    'a b',
  ];
  const added = await cli.run([
    'mcp',
    'add',
    's',
    '--command',
    'node',
    '--args',
    ...args,
    '--env',
    'API_KEY=abcdef12',
  ]);
  expect([added.code, cli.saved().tools.mcp_servers.s.args]).toEqual([0, args]);

  const [listed, config] = await Promise.all([cli.json(['mcp', 'list']), cli.run(['config', 'list'])]);
  expect(listed.value).toMatchObject([{ name: 'other' }, { name: 's', status: 'enabled' }]);
  expect(JSON.stringify([listed, config, cli.saved()])).not.toContain('abcdef12');
  expect((await cli.run(['tools', 'call', 'datetime'])).code).toBe(0);
  expect(wanted.heard('start')).toEqual([]);

  const tested = await cli.run(['mcp', 'test', 's', '--verbose']);
  expect(tested.stdout).toBe('s is connected, with 1 tool.\n  mcp__s__work  Does work.\n');
  expect((await cli.json(['tools', 'call', 'mcp__s__work', '--yes'])).value.status).toBe('ok');
  expect(wanted.heard('start')[1].env.API_KEY).toBe('abcdef12');
  expect(other.heard('start')).toEqual([]);

  expect((await cli.run(['mcp', 'remove', 's'])).code).toBe(0);
  expect(readFileSync(join(cli.home, 'secrets.json'), 'utf8').trim()).toBe('{}');
});

test.for([
  [
    '--args a --timeout 5 b --timeout=9 --json',
    '--args=a --args=--timeout --args=5 --args=b --timeout=9 --json',
  ],
  ['--args -- -y --json', '--args=-y --args=--json'],
  ['--args run -- x', '--args=run --args=-- --args=x'],
  ['--args=-y --args a --command npx', '--args=-y --args=a --command npx'],
  ['-- npx --args a', '-- npx --args a'],
] as const)('the server’s words in `mcp add s %s`', ([given, marked]) => {
  expect(markServerArgs(`mcp add s ${given}`.split(' ')).join(' ')).toBe(`mcp add s ${marked}`);
});

test('wrong usage is status 2 and saves nothing, and a server that fails is status 1', async () => {
  const cli = setUpCli({ tools: { mcp_servers: { gone: { command: 'no-such-program' } } } });
  const cases: [string[], number, string][] = [
    [['add', 'a'], 2, 'needs a command or a url'],
    [['add', 'a.b', '--command', 'x'], 2, 'a name takes'],
    [['add', 'gone', '--command', 'x'], 2, 'already a server called gone'],
    [['add', 'a', '--command', 'x', '--evn', 'A=1'], 2, "'--evn'"],
    [['add', 'a', 'npx', 'server', '--read-only'], 2, 'go with --github'],
    [['add', 'a', 'npx', 'server', '--header', 'A: b'], 2, 'go with --url'],
    [['test', 'gone'], 1, 'no-such-program was not found'],
  ];
  expect(await Promise.all(cases.map(([words]) => cli.run(['mcp', ...words])))).toMatchObject(
    cases.map(([, code, message]) => ({ code, stderr: expect.stringContaining(message) })),
  );
  expect(Object.keys(cli.saved().tools.mcp_servers)).toEqual(['gone']);
});

test.skipIf(process.platform !== 'linux')(
  'import takes the three programs’ servers, and tells what it skips',
  async () => {
    const home = tempFolder({
      '.config/Claude/claude_desktop_config.json':
        '{"mcpServers":{"a":{"command":"x","args":["--token","abcdef34"],"env":{"A_TOKEN":"abcdef12"}}}}',
      '.cursor/mcp.json': '{"mcpServers":{"a":{"command":"y"},"b":{"url":"https://example.com/mcp"}}}',
      '.config/Code/User/mcp.json': '\ufeff// mine\n{"servers":{"c":{"type":"stdio","command":"z"},}}',
    });
    const cli = setUpCli();
    const { stdout } = await cli.run(['mcp', 'import'], { env: { HOME: home, XDG_CONFIG_HOME: '' } });
    expect(stdout).toContain('x --token …');
    expect(stdout).toMatch(/a +skipped +Cursor +Claude Desktop has a server of this name too/);
    expect(cli.saved().tools.mcp_servers).toEqual({
      a: {
        command: 'x',
        args: ['--token', expect.stringMatching(/^\$\{secret:/)],
        env: { A_TOKEN: expect.stringMatching(/^\$\{secret:/) },
      },
      b: { url: 'https://example.com/mcp' },
      c: { command: 'z', type: 'stdio' },
    });
  },
);

test('accept shows a project’s command, and later what has changed in its tools', async () => {
  const { entry, heard, rewrite } = scriptedStdio(tempFolder());
  const files = { '.mcp.json': JSON.stringify({ mcpServers: { s: entry } }) };
  const cli = setUpCli({ files, tools: { permissions: { mcp__s__work: 'full' } } });
  const call = () => cli.run(['tools', 'call', 'mcp__s__work']);
  expect((await call()).stderr).toContain('sluice mcp accept s');
  expect(await cli.run(['mcp', 'accept', 's'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('mcp-stdio.js'),
  });
  expect(heard('start')).toEqual([]);
  await cli.run(['mcp', 'accept', 's', '--yes']);
  expect((await call()).code).toBe(0);

  rewrite({ tools: [tool('work', 'Something else.')] });
  expect((await call()).code).toBe(3);
  expect((await cli.run(['mcp', 'accept', 's', '--yes'])).stderr).toContain('+Something else.');
  expect((await call()).code).toBe(0);
});

test('login prints the page to open, and connects afterwards', async () => {
  const { remote, close } = await protectedHttp();
  onTestFinished(close);
  const cli = setUpCli({
    tools: { mcp_servers: { s: { url: remote.url, oauth: { client_id: 'c', redirect_port: 0 } } } },
  });
  const { seen, ended } = cli.start(['mcp', 'login', 's']);
  await expect.poll(() => seen.stderr).toMatch(/authorize.*\n/);
  await visit({ url: /http\S+/.exec(seen.stderr)![0] });
  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining('s is connected') });
});

test.skipIf(process.platform === 'win32')('a server ends even if Sluice is killed outright', async () => {
  const { entry, heard } = scriptedStdio(tempFolder(), { silent: true, stubborn: true });
  const { killGroup } = setUpCli({ tools: { mcp_servers: { s: entry } } }).start(['tools', 'list']);
  await expect.poll(() => heard('initialize')).toHaveLength(1);
  killGroup('SIGKILL');
  await expect.poll(() => treeOf(-1, [heard('start')[0].pid])).toEqual([]);
});

test.skipIf(process.platform === 'win32')('Ctrl-C leaves no server behind', async () => {
  const { entry, heard } = scriptedStdio(tempFolder(), { silent: true, stubborn: true });
  const { ended, killGroup } = setUpCli({ tools: { mcp_servers: { s: entry } } }).start(['tools', 'list']);
  await expect.poll(() => heard('initialize')).toHaveLength(1);
  killGroup('SIGINT');
  expect((await ended).code).toBe(130);
  expect(await treeOf(-1, [heard('start')[0].pid])).toEqual([]);
});
