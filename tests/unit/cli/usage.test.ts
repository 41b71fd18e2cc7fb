import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createCore } from '#main/core.ts';
import { BIN, REPOSITORY, setUpCli } from '#tests/support/cli.ts';

test.each([
  [['tols', 'list'], 'neither a folder nor a command'],
  [['./missing'], 'is not a folder'],
  [['tools'], 'subcommand is missing'],
  [['tools', 'list', 'extra'], 'too many arguments'],
  [['tools', 'list', '--workspace', 'missing'], 'is not a folder'],
  [['run', 'hi', '--mode', 'wild'], 'general, build, plan'],
  [['run', 'hi', '--chat', 'nope'], 'no chat'],
  [['log', '--limit', '0'], 'whole number'],
  [['--jsno'], 'unknown option'],
])('%j is wrong usage', async (args, reason) => {
  const { code, value } = await setUpCli().json(args);
  expect({ code, status: value.status }).toEqual({ code: 2, status: 'error' });
  expect(value.reason).toContain(reason);
});

test('takes --workspace and --json before the subcommand too', async () => {
  const cli = setUpCli({ files: { 'sub/a.txt': '' } });
  const result = await cli.run(['--json', '--workspace', 'sub', 'tools', 'call', 'list_directory', '--yes']);
  expect(result).toEqual({ code: 0, stdout: '{"status":"ok","output":"a.txt"}\n', stderr: '' });
});

test('runs in place on a Node that is new enough', async () => {
  const cli = setUpCli();
  const env = { ELECTRON_RUN_AS_NODE: '1' };
  const result = await cli.startProgram(process.execPath, [BIN, 'log', '--json'], { env }).ended;
  expect(result).toEqual({ code: 0, stdout: '[]\n', stderr: '' });
});

test('says how to build when there is no build', async () => {
  const cli = setUpCli();
  for (const name of ['bin', 'package.json'])
    cpSync(join(REPOSITORY, name), join(cli.root, name), { recursive: true });
  const { code, stderr } = await cli.startProgram('node', [join(cli.root, 'bin/sluice.js'), 'log']).ended;
  expect(code).toBe(1);
  expect(stderr).toContain('npm run build');
});

test.runIf(process.platform === 'linux')('says so when there is no display', async () => {
  const { code, stderr } = await setUpCli().run(['.'], { env: { DISPLAY: '', WAYLAND_DISPLAY: '' } });
  expect(code).toBe(1);
  expect(stderr).toContain('no display');
});

test('under `npm start`, opens the window on a folder relative to where it was typed', async () => {
  const cli = setUpCli({ files: { 'sub/': '' } });
  const core = createCore({ home: cli.home });
  onTestFinished(() => core.close());
  const window = cli.startProgram('node', ['scripts/with-display.js', BIN, 'sub', '--', '--disable-gpu'], {
    cwd: REPOSITORY,
    env: { npm_lifecycle_event: 'start', INIT_CWD: cli.workspace },
  });
  await expect.poll(() => core.store.projects.recent()).toEqual([join(cli.workspace, 'sub')]);
  window.killGroup('SIGTERM');
  await window.ended;
});

test.runIf(existsSync('/dev/full'))('fails when its output cannot be written', async () => {
  const script = 'node "$0" config list > /dev/full';
  const { code, stderr } = await setUpCli().startProgram('sh', ['-c', script, BIN]).ended;
  expect(code).toBe(1);
  expect(stderr).toContain('could not be written');
});
