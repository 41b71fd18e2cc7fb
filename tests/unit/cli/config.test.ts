import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUpCli, setUpCliWithModel } from '#tests/support/cli.ts';

test('gets defaults, and sets and unsets typed values', async () => {
  const cli = setUpCli();
  expect((await cli.run(['config', 'get', 'tools.permissions.read_file'])).stdout).toBe('ask\n');
  await cli.run(['config', 'set', 'tools.shell_timeout', '90']);
  expect(cli.saved().tools).toEqual({ shell_timeout: 90 });
  await cli.run(['config', 'unset', 'tools.shell_timeout']);
  expect((await cli.json(['config', 'get', 'tools.shell_timeout'])).value).toBe(60);
  expect((await cli.run(['config', 'path'])).stdout).toBe(`${cli.settingsPath}\n`);
});

test.each([
  ['tools.permissions.reed_file', 'off', 'no tool called reed_file'],
  ['tools.permissions', '{"reed_file":"off"}', 'no tool called reed_file'],
  ['tools.permissions.grep', 'maybe', 'tools.permissions.grep'],
  ['tools.nothing', '1', 'no setting'],
  ['providers.a.api_key', '-', 'empty'],
])('refuses %s = %s', async (key, value, reason) => {
  const cli = setUpCli();
  const { code, stderr } = await cli.run(['config', 'set', key, value]);
  expect(code).toBe(2);
  expect(stderr).toContain(reason);
  expect(cli.saved()).toEqual({ tools: {} });
});

test('takes a key from standard input, sends it to the model, and never prints it', async () => {
  const cli = await setUpCliWithModel();
  const key = 'providers.test.api_key';
  const results = [
    await cli.run(['config', 'set', key, '-'], { input: 'sk-hush\n' }),
    await cli.run(['config', 'get', key]),
    await cli.run(['config', 'list']),
    await cli.run(['config', 'list', '--json'], { env: { SLUICE_PROVIDERS__TEST__API_KEY: 'sk-hush-too' } }),
  ];
  expect(results[1].stdout).toBe('(set, hidden)\n');
  expect(JSON.stringify([results, cli.saved()])).not.toContain('hush');
  expect((await cli.run(['config', 'set', key, '-'], { input: results[1].stdout })).code).toBe(2);

  cli.model.reply({ text: 'Hi.' });
  await cli.run(['run', 'hi']);
  expect(cli.model.exchanges[0].headers.authorization).toBe('Bearer sk-hush');
  await cli.run(['config', 'unset', key]);
  expect((await cli.json(['config', 'get', key])).value).toBeNull();
});

test('tells when the environment overrides a key', async () => {
  const cli = setUpCli();
  const env = { SLUICE_TOOLS__SHELL_TIMEOUT: '120' };
  const told = expect.stringContaining('SLUICE_TOOLS__SHELL_TIMEOUT overrides');
  expect(await cli.run(['config', 'set', 'tools.shell_timeout', '5'], { env })).toMatchObject({
    stderr: told,
  });
  expect(await cli.run(['config', 'get', 'tools.shell_timeout'], { env })).toMatchObject({
    stdout: '120\n',
    stderr: told,
  });
  expect(cli.saved().tools.shell_timeout).toBe(5);
});

test('names the line of a broken file and leaves it alone', async () => {
  const cli = setUpCli();
  const broken = '{\n  "theme": "dark",\n}\n';
  writeFileSync(cli.settingsPath, broken);
  for (const args of [['list'], ['set', 'theme', 'light']]) {
    expect(await cli.run(['config', ...args])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('line 2'),
    });
  }
  expect(readFileSync(cli.settingsPath, 'utf8')).toBe(broken);
});

test('mends a wrong value', async () => {
  const cli = setUpCli({ settings: { theme: 'pink' } });
  expect((await cli.run(['config', 'set', 'theme', 'dark'])).code).toBe(0);
  expect(cli.saved().theme).toBe('dark');
});

test('several processes that write at once lose nothing', async () => {
  const cli = setUpCli();
  const names = Array.from({ length: 8 }, (_, index) => `mcp__server__tool${index}`);
  await Promise.all(names.map((name) => cli.run(['config', 'set', `tools.permissions.${name}`, 'off'])));
  expect(Object.keys(cli.saved().tools.permissions).sort()).toEqual(names);
});

test('config and trust work without the database', async () => {
  const cli = setUpCli({ files: { 'docs/': '' } });
  writeFileSync(join(cli.home, 'sluice.db'), 'not a database'.repeat(100));
  expect((await cli.run(['log'])).code).toBe(1);
  expect((await cli.run(['trust', 'docs'])).stderr).toContain('no effect');
  await cli.run(['config', 'set', 'tools.trust_mode', 'prompt']);
  expect(await cli.run(['trust', 'docs'])).toMatchObject({ code: 0, stderr: '' });
  expect((await cli.json(['trust', '--list'])).value).toEqual([join(cli.workspace, 'docs')]);
  await cli.run(['trust', 'docs', '--remove']);
  expect(cli.saved().tools).toEqual({ trust_mode: 'prompt', trusted_dirs: [] });
});
