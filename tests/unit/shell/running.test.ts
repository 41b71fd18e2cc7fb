import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { createCore } from '#main/core.ts';
import { Turn } from '#main/gate/turn.ts';
import { Output } from '#main/shell/output.ts';
import { BIN, setUpCli } from '#tests/support/cli.ts';
import { tempFolder, writeTree } from '#tests/support/folders.ts';
import { isRunning, startShell } from '#tests/support/shell.ts';
import { confinedTo } from './places.ts';

/** A sleep that no other process on the machine is taking. */
const longSleep = () => `300.${randomInt(1e9)}`;

describe.each(['prefer', 'off'])('with the sandbox on %s', (shell_sandbox) => {
  const start = (files = {}, tools = {}) => startShell({ files, tools: { shell_sandbox, ...tools } });
  const where = shell_sandbox === 'off' ? 'not sandboxed' : 'sandboxed';

  test('gives both streams in order, the exit code and where it ran', async () => {
    const { output } = await start({ 'sub/a': '' }).run(
      'ls; echo two >&2; echo three > /dev/stderr; exit 3',
      { cwd: 'sub' },
    );
    expect(output).toBe(`a\ntwo\nthree\n\n[Exit code 3 (${where}).]`);
  });

  test('never waits for input, a pager or an editor', async () => {
    const s = start({ a: '' });
    const git = (...args) => execFileSync('git', args, { cwd: s.workspace });
    git('init', '-q');
    for (const [key, value] of Object.entries({
      'core.pager': 'sleep 300',
      'core.editor': 'sleep 300',
      'user.name': 'T',
      'user.email': 't@example.test',
    }))
      git('config', key, value);
    expect(
      await s.printed(
        'cat; git add a; git commit -q 2>/dev/null || echo no editor; git commit -qm first; git -p log --format=%s',
      ),
    ).toBe('no editor\nfirst');
  });

  test('keeps Sluice’s variables and secrets out of the environment', async () => {
    vi.stubEnv('SLUICE_PROVIDERS__X__API_KEY', 'hunter2')
      .stubEnv('OPENAI_API_KEY', 'hunter2')
      .stubEnv('DB', 'pg://me:hunter2@db')
      .stubEnv('PLAIN', 'kept');
    const printed = await start()
      .printed('env')
      .finally(() => vi.unstubAllEnvs());
    expect(printed).toContain('PLAIN=kept');
    expect(printed).not.toMatch(/hunter2|^ELECTRON_|^SLUICE_|^npm_lifecycle/m);
  });

  test('keeps the two ends of a flood', async () => {
    const { output } = await start().run('echo first; head -c 300M /dev/zero | tr "\\0" "\\n"; echo last', {
      max_output_chars: 100,
    });
    expect(output).toMatch(/^first\n+\[… most of 300 MB left out …\]\n+last\n/);
  });

  test('a timeout ends the whole tree, even one that ignores being asked', async () => {
    const [deaf, detached] = [longSleep(), longSleep()];
    const s = start(
      { 'run.sh': `echo begun; setsid sleep ${detached} & trap '' TERM; sleep ${deaf}` },
      { shell_timeout: 1 },
    );
    expect(await s.run('sh run.sh')).toMatchObject({
      status: 'error',
      output: expect.stringMatching(/^begun\n\n\[Timed out after 1 second/),
    });
    expect([deaf, detached].map(isRunning)).toEqual([false, false]);
  });

  test('streams output, and Stop lets the command tidy up', async () => {
    const tidy = 'sleep 0.1; echo tidying; echo tidy > done; exit';
    const s = start({ 'run.sh': `trap '${tidy}' TERM; echo begun; sleep 300 & wait` });
    const stopper = new AbortController();
    const onChange = ({ live }) => live === 'begun\n' && stopper.abort();
    expect((await s.run('sh run.sh', {}, { signal: stopper.signal, onChange })).status).toBe('cancelled');
    expect(s.read('done')).toBe('tidy\n');
  });

  test('many commands at once each get their own output', async () => {
    const s = start();
    const numbers = Array.from({ length: 20 }, (_, index) => `${index}`);
    expect(await Promise.all(numbers.map((number) => s.printed(`echo ${number}`)))).toEqual(numbers);
  });

  test('a child left behind does not hold the call, and can be stopped', async () => {
    const [s, seconds] = [start(), longSleep()];
    expect((await s.run(`sleep ${seconds} & echo ok`)).output).toMatch(/^ok\n\n\[Exit code 0 .* as cmd1/);
    expect([isRunning(seconds), (await s.call('list_commands')).output]).toEqual([
      true,
      `cmd1 (running): sleep ${seconds} & echo ok`,
    ]);
    await s.call('stop_command', { id: 'cmd1' });
    expect(isRunning(seconds)).toBe(false);
  });

  test('a background command has a log, is private to its workspace, and ends with Sluice', async () => {
    const [s, seconds] = [start(), longSleep()];
    const core = createCore({ home: s.home });
    const call = (tool, args, workspace = s.workspace) =>
      core.gate.call(tool, JSON.stringify(args), new Turn({ workspace }));
    expect(
      (await call('execute_command', { command: `seq 1000; sleep ${seconds}`, background: true })).output,
    ).toContain('as cmd1');
    await expect
      .poll(async () => (await call('read_command_log', { id: 'cmd1', max_bytes: 9 })).output)
      .toMatch(/^999\n1000\n\n\[cmd1: running/);
    expect((await call('read_command_log', { id: 'cmd1' }, s.root)).status).toBe('error');
    await core.close();
    expect(isRunning(seconds)).toBe(false);
  });
});

describe('a sandboxed program that is only just starting', () => {
  function startSleep() {
    const [s, seconds] = [startShell(), longSleep()];
    const program = {
      argv: ['sleep', seconds],
      cwd: s.workspace,
      env: { PATH: process.env.PATH },
      merged: true,
    };
    const launch = () => s.shell.launch(program, confinedTo(s.workspace));
    return { ...s, seconds, launch };
  }

  test('is asked to stop, and not left to be killed', async () => {
    const launched = await startSleep().launch();
    await launched.stop();
    expect(await launched.finished).toBe(128 + constants.signals.SIGTERM);
  });

  test('ends with Sluice, and none starts afterwards', async () => {
    const s = startSleep();
    const starting = s.launch();
    await setImmediate();
    await setImmediate();
    await s.shell.close();
    expect([await (await starting).finished, isRunning(s.seconds)]).toEqual([143, false]);
    await expect(s.launch()).rejects.toThrow('closing');
  });
});

test('nothing sandboxed survives when Sluice is killed outright', async () => {
  const [plain, detached] = [longSleep(), longSleep()];
  const cli = setUpCli({
    files: { 'run.sh': `trap '' TERM HUP; setsid sleep ${detached} & sleep ${plain}` },
    tools: { permissions: { execute_command: 'full' } },
  });
  const { killGroup } = cli.start(['tools', 'call', 'execute_command', '--args', '{"command": "sh run.sh"}']);
  await expect.poll(() => [plain, detached].map(isRunning)).toEqual([true, true]);
  killGroup('SIGKILL');
  await expect.poll(() => [plain, detached].map(isRunning)).toEqual([false, false]);
});

test.each([
  ['adds to it', 'PATH=$HOME/kit:$PATH', 'found'],
  ['never ends', 'PATH=$HOME/kit:$PATH; sleep 10', 'hello: command not found'],
])('a bare PATH, with a login shell that %s', async (_, profile, expected) => {
  const HOME = tempFolder({ '.profile': `echo welcome; ${profile}`, 'kit/hello': '#!/bin/sh\necho found' });
  chmodSync(join(HOME, 'kit/hello'), 0o755);
  const cli = setUpCli({ tools: { permissions: { execute_command: 'full' } } });
  const env = { HOME, SHELL: '/bin/sh', PATH: '/usr/bin:/bin', ELECTRON_RUN_AS_NODE: '1' };
  const args = [BIN, 'tools', 'call', 'execute_command', '--args', '{"command": "hello"}'];
  const { child, ended } = cli.startProgram(process.execPath, args, { env });
  child.stdin.end();
  expect((await ended).stdout).toMatch(new RegExp(`^(\\S+ line 1: )?${expected}`));
});

test('a deleted workspace is named, and works again once it is back', async () => {
  const s = startShell({ files: { old: '' } });
  await s.run('ls');
  rmSync(s.workspace, { recursive: true });
  expect((await s.run('ls')).output).toContain(`The workspace ${s.workspace} has been moved or deleted`);
  writeTree(s.workspace, { new: 'text' });
  await s.run('rm new');
  await s.undoLast();
  expect(readdirSync(s.workspace)).toEqual(['new']);
});

test('a redirect to nul is caught before it makes a file', async () => {
  const s = startShell();
  expect((await s.run('echo x 2>nul')).output).toContain('/dev/null');
  expect(await s.printed('echo "2>nul"; ls')).toBe('2>nul');
});

test.each([
  [{ headLines: 2 }, '1\n2\n[… 7 lines left out …]'],
  [{ tailLines: 1 }, '[… 8 lines left out …]\n9'],
  [{ headLines: 5, tailLines: 5 }, '1\n2\n3\n4\n5\n6\n7\n8\n9\n'],
  [{ maxChars: 6 }, '1\n2\n[… 5 lines left out …]\n8\n9'],
])('an excerpt with %j', (excerpt, expected) => {
  const output = new Output(100);
  for (const chunk of ['\x1b[31m1\x1b[0m\r\n2\n10%\r', '3\n4\n5\n6\n7\n8\n9\n'])
    output.add(Buffer.from(chunk));
  expect(output.excerpt({ maxChars: 100, ...excerpt }).text).toBe(expected);
});
