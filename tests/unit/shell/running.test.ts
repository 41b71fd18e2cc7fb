import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { describe, expect, test, vi } from 'vitest';
import { createCore } from '#main/core.ts';
import { Turn } from '#main/gate/turn.ts';
import { Output } from '#main/shell/output.ts';
import { isRunning, startShell } from '#tests/support/shell.ts';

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
    const s = start({ 'run.sh': `trap 'echo tidy > done; exit' TERM; echo begun; sleep 300 & wait` });
    const stopper = new AbortController();
    const onChange = ({ live }) => live === 'begun\n' && stopper.abort();
    expect((await s.run('sh run.sh', {}, { signal: stopper.signal, onChange })).status).toBe('cancelled');
    expect(s.read('done')).toBe('tidy\n');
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
