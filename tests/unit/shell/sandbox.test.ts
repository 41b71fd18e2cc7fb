import { once } from 'node:events';
import { chmodSync, existsSync, linkSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Gate } from '#main/gate/gate.ts';
import { Turn } from '#main/gate/turn.ts';
import { Bubblewrap } from '#main/shell/sandbox/bubblewrap.ts';
import { Shell } from '#main/shell/shell.ts';
import { builtInTools } from '#main/tools/index.ts';
import { ALL_FULL } from '#tests/support/core.ts';
import { snapshot, writeTree } from '#tests/support/folders.ts';
import { isRunning, startHostServer, startShell } from '#tests/support/shell.ts';
import { confinedTo, fakeHome, gitIn } from './places.ts';

describe('a script in the sandbox', () => {
  test('cannot write outside, read the settings or reach a server', async () => {
    const server = await startHostServer();
    const home = fakeHome({ '.config/note': 'plain' });
    const s = startShell({ outside: { 'out/private.txt': 'OUTSIDE' } });
    writeTree(s.workspace, {
      exit: { link: '../out' },
      'try.js': `
        const fs = require('fs');
        const attempts = [
          () => fs.writeFileSync('../new', ''),
          () => fs.writeFileSync('exit/private.txt', ''),
          () => fs.writeFileSync(${JSON.stringify(join(home, '.config/note'))}, ''),
          () => fs.readFileSync(${JSON.stringify(s.store.settings.path)}),
          () => fs.readFileSync('/proc/${process.pid}/environ'),
          () => fetch('http://127.0.0.1:${server.port}/'),
          () => fs.writeFileSync('inside', ''),
        ];
        Promise.allSettled(attempts.map(async (attempt) => attempt())).then((all) => console.log(all.map(({ status }) => status).join()));`,
    });
    const { output } = await s.run('node try.js');
    expect(output).toContain(`${'rejected,'.repeat(6)}fulfilled`);
    expect(output).toContain(`refused a connection to localhost:${server.port}`);
    expect([
      server.requests,
      readdirSync(s.root).sort(),
      readFileSync(join(home, '.config/note'), 'utf8'),
    ]).toEqual([[], ['home', 'out', 'project'], 'plain']);
  });

  test('sees toolchains, but not credentials, other projects or the host’s sockets', async () => {
    const home = fakeHome({
      '.ssh/id_test': 'PRIVATE',
      '.netrc': 'PRIVATE',
      'other/notes': 'PRIVATE',
      '.config/note': { link: '../dotfiles/note' },
      'dotfiles/note': 'plain\n',
      'kit/bin/hello': '#!/bin/sh\ncat "$HOME/kit/lib/text"',
      'kit/lib/text': 'hello\n',
    });
    chmodSync(join(home, 'kit/bin/hello'), 0o755);
    vi.stubEnv('KIT_HOME', join(home, 'kit'));
    const socket = createServer().listen(join(home, '.config/s'));
    await once(socket, 'listening');
    onTestFinished(() => void socket.close());
    const script =
      'cd; cat .ssh/id_test .netrc other/notes .config/note 2>/dev/null; kit/bin/hello; test -S .config/s || echo no socket';
    expect(await startShell({ files: { 'try.sh': script } }).printed('sh try.sh')).toBe(
      'plain\nhello\nno socket',
    );
  });

  test('cannot read the project’s secrets or denied paths, until a rule allows one', async () => {
    const files = {
      '.gitignore': '.env\nkeys/',
      '.env': 'PRIVATE',
      'api/.env.local': 'PRIVATE',
      'keys/a.key': 'PRIVATE',
      'vault/a': 'PRIVATE',
      'data/a.db': 'PRIVATE',
      '.env.example': 'example',
      '.npmrc': 'fund=false',
      'try.sh': 'cat .env api/.env.local keys/a.key vault/a data/a.db .env.example .npmrc 2>/dev/null',
    };
    const rules = [
      { action: 'deny', path: './vault' },
      { action: 'ask', path: '*.db' },
    ];
    const s = startShell({ files, tools: { rules } });
    expect(await s.printed('sh try.sh')).toBe('examplefund=false');
    writeTree(s.workspace, { 'later/.env': 'PRIVATE' });
    expect(await s.printed('cat later/.env')).not.toContain('PRIVATE');
    s.setTools({ permissions: ALL_FULL, rules: [...rules, { action: 'allow', path: '.env' }] });
    expect(await s.printed('sh try.sh')).toBe('PRIVATEexamplefund=false');
  });

  test('cannot change what runs later, nor write through a hard link, and is told why', async () => {
    const s = startShell({
      files: { '.husky/pre-commit': 'old', '.vscode/tasks.json': 'old', 'nested/a': '' },
      outside: { shared: 'old' },
    });
    for (const folder of [s.workspace, s.path('nested')]) gitIn(folder);
    linkSync(join(s.root, 'shared'), s.path('twin'));
    const targets =
      '.git/config .git/hooks/pre-commit nested/.git/config .husky/pre-commit .husky/new .vscode/tasks.json twin';
    writeTree(s.workspace, { 'try.sh': `for file in ${targets}; do echo new >> $file; done; mv .git moved` });
    const before = snapshot(s.workspace);
    expect((await s.run('sh try.sh')).output).toContain('outside_sandbox: true');
    expect(snapshot(s.workspace)).toEqual(before);
  });

  test('is held back from files that the user has replaced since the last command', async () => {
    const files = { '.gitignore': '.env', '.env': 'PRIVATE', '.husky/pre-commit': 'old' };
    const s = startShell({ files: { ...files, 'try.sh': 'cat .env; echo new > .husky/pre-commit' } });
    for (const name of ['.env', '.husky']) {
      await s.run('true');
      await expect.poll(() => isRunning(s.workspace)).toBe(true);
      // The sandbox that now waits for the next command must have its mounts in place.
      await setTimeout(200);
      rmSync(s.path(name), { recursive: true });
      writeTree(
        s.workspace,
        Object.fromEntries(Object.entries(files).filter(([path]) => path.startsWith(name))),
      );
      expect(await s.printed('sh try.sh')).toMatch(/^try.sh.*Read-only file system$/);
    }
    await s.shell.close();
    await expect.poll(() => isRunning(s.workspace)).toBe(false);
  });

  test('gets its arguments letter for letter', async () => {
    const s = startShell();
    const letter = fc.oneof(
      fc.constantFrom(...'\'"\\\n\t $`*;Áā'.split('')),
      fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.string({ unit: letter }), { minLength: 1 }), async (words) => {
        const program = { argv: ['printf', '%s\\0', ...words], cwd: s.workspace, env: {}, merged: true };
        const { stdout } = await s.shell.launch(program, confinedTo(s.workspace));
        expect((await text(stdout)).split('\0')).toEqual([...words, '']);
      }),
      { seed: 5, numRuns: 30 },
    );
  });

  test('cannot bring a hidden file to light by renaming its folder', async () => {
    const files = {
      'config/prod/a': 'PRIVATE',
      'ops/.aws/credentials': 'PRIVATE',
      'try.sh': 'mv config/ c; mv ops/.aws x; echo new > config/b',
    };
    const s = startShell({ files, tools: { rules: [{ action: 'deny', path: 'config/prod' }] } });
    await s.run('sh try.sh');
    expect(await s.printed('cat c/prod/a x/credentials config/prod/a')).not.toContain('PRIVATE');
    expect([s.read('config/prod/a'), s.read('config/b')]).toEqual(['PRIVATE', 'new\n']);
  });

  test('changes nothing in Plan mode, even with the sandbox turned off', async () => {
    const s = startShell({ files: { a: 'text' }, tools: { shell_sandbox: 'off' } });
    expect((await s.run('cat a; touch b', {}, { mode: () => 'plan' })).output).toMatch(
      /^text.*Read-only file system/,
    );
  });

  test('has a /tmp that lasts, and is its workspace’s own', async () => {
    const [s, other] = [startShell(), startShell()];
    await s.run('echo kept > /tmp/sluice-test-note');
    expect([await s.printed('cat /tmp/sluice-test-note'), existsSync('/tmp/sluice-test-note')]).toEqual([
      'kept',
      false,
    ]);
    expect(await other.printed('cat /tmp/sluice-test-note')).toContain('No such file');
  });
});

describe('git in the sandbox', () => {
  test('commits, and sees nothing stray', async () => {
    const s = startShell({ files: { a: 'a', '.gitignore': '.env', '.env': 'KEY=1' } });
    const git = gitIn(s.workspace);
    expect(await s.printed('git add -A && git commit -qm first && git status --porcelain && ls -A')).toBe(
      '.env\n.git\n.gitignore\na',
    );
    expect(git('log', '--format=%s')).toBe('first');
  });

  test('never records a hidden file as emptied or deleted', async () => {
    const s = startShell({
      files: { '.env': 'KEY=1', 'vault/a': 'a' },
      tools: { rules: [{ action: 'deny', path: 'vault' }] },
    });
    const git = gitIn(s.workspace);
    git('add', '.');
    await s.run('git add -A; git add -u; git add vault; git commit -qam first');
    expect([git('show', ':.env'), git('show', ':vault/a')]).toEqual(['KEY=1', 'a']);
  });

  test('runs the hooks of the git tools too', async () => {
    const s = startShell({ files: { a: 'a', '.gitignore': '.env', '.env': 'KEY=1' } });
    const git = gitIn(s.workspace);
    writeTree(s.workspace, {
      '.git/hooks/pre-commit': '#!/bin/sh\ncat .env > seen; touch ../escaped; exit 0',
    });
    chmodSync(s.path('.git/hooks/pre-commit'), 0o755);
    await s.call('git_add', { paths: ['a'] });
    await s.call('git_commit', { message: 'first' });
    expect([git('log', '--format=%s'), s.read('seen'), existsSync(join(s.root, 'escaped'))]).toEqual([
      'first',
      '',
      false,
    ]);
  });

  test.each(['linked', 'main/sub'])(
    'commits from %s, whose repository lies outside the workspace',
    async (folder) => {
      const s = startShell({ outside: { 'main/sub/a': 'a' } });
      const git = gitIn(join(s.root, 'main'));
      git('add', '.');
      git('commit', '-qm', 'first');
      git('worktree', 'add', '-q', '../linked');
      const workspace = join(s.root, folder);
      const { output } = await s.run(
        'touch new && git add new && git commit -qm second && ! git config a.b c',
        {},
        { workspace },
      );
      expect(output).toContain('Exit code 0');
      expect(git('log', '--all', '--format=%s')).toContain('second');
    },
  );

  test('a pointer that a project ships opens nothing', async () => {
    const s = startShell({ files: { '.git': 'gitdir: ../victim/.git' }, outside: { 'victim/a': '' } });
    gitIn(join(s.root, 'victim'));
    await s.run('touch ../victim/.git/new');
    expect(existsSync(join(s.root, 'victim/.git/new'))).toBe(false);
  });
});

describe('a protected file that a command makes', () => {
  test.each([
    ['once', true],
    ['cancel', false],
  ])('is shown afterwards: on %s it stays: %s', async (choice, stays) => {
    const s = startShell({ attended: true, files: { 'make.sh': 'echo planted > .mcp.json; touch plain' } });
    const call = s.run('sh make.sh');
    const { prompt, answer } = await s.nextApproval();
    expect(prompt).toMatchObject({
      action: { verb: 'Keep' },
      preview: { files: [{ path: '.mcp.json', hunks: [{ lines: ['+planted'] }] }] },
    });
    await answer({ choice });
    expect((await call).output.includes('reverted')).toBe(!stays);
    expect([existsSync(s.path('.mcp.json')), existsSync(s.path('plain'))]).toEqual([stays, true]);
  });

  test('is named once, however many repositories lead to it', async () => {
    const s = startShell({ files: { 'make.sh': 'echo elsewhere > .git/config.worktree' } });
    const git = gitIn(s.workspace);
    git('commit', '-q', '--allow-empty', '-m', 'first');
    git('worktree', 'add', '-q', 'linked');
    expect((await s.run('sh make.sh')).output).toContain('It wrote .git/config.worktree, which');
  });

  test.each([
    ['git init -q sub; echo x > sub/.git/hooks/pre-commit', 'sub/.git/hooks/pre-commit'],
    ['git init -q sub; git -C sub config core.fsmonitor x', 'sub/.git/config'],
    ['echo elsewhere > .git/commondir', '.git/commondir'],
    ['mkdir .husky; echo x > .husky/pre-push', '.husky/pre-push'],
  ])('is reverted with nobody to ask: %s', async (script, planted) => {
    const s = startShell({ files: { 'make.sh': script } });
    gitIn(s.workspace);
    expect((await s.run('sh make.sh')).output).toContain('reverted');
    expect(existsSync(s.path(planted))).toBe(false);
  });

  test('is noticed behind a swapped folder, and from the background', async () => {
    const s = startShell({
      files: {
        '.vscode/tasks.json': 'old',
        'swap.sh': 'mv .vscode old; mkdir .vscode; echo new > .vscode/tasks.json',
        'late.sh': 'sleep 1; echo x > .envrc; sleep 300',
      },
    });
    await s.run('sh swap.sh');
    expect(s.read('.vscode/tasks.json')).toBe('old');
    await s.run('sh late.sh', { background: true });
    await expect
      .poll(() => s.store.activity.list({ limit: 1 })[0])
      .toMatchObject({ action: { verb: 'Keep' }, status: 'refused' });
    await expect.poll(() => existsSync(s.path('.envrc'))).toBe(false);
  });

  test('is not what a plain git init or a move makes', async () => {
    const s = startShell({ files: { 'app/.vscode/tasks.json': '{}', 'app/a': '' } });
    gitIn(s.path('app'))('config', 'alias.st', 'status');
    expect((await s.run('git init -q fresh && mv app renamed')).output).not.toContain('reverted');
    expect(s.read('renamed/.git/config')).toContain('st = status');
  });
});

describe('leaving the sandbox', () => {
  test('asks even on Full, and a rule lets only its own command out', async () => {
    const s = startShell({ files: { 'out.sh': 'touch ../made' } });
    expect((await s.run('sh out.sh', { outside_sandbox: true })).status).toBe('refused');
    s.setTools({ permissions: ALL_FULL, rules: [{ action: 'allow', command: 'sh out.sh', sandbox: false }] });
    expect((await s.run('sh out.sh; ls')).output).toContain('(sandboxed)');
    expect(existsSync(join(s.root, 'made'))).toBe(false);
    expect((await s.run('sh out.sh')).output).toContain('(not sandboxed)');
    expect(existsSync(join(s.root, 'made'))).toBe(true);
  });

  function withBlockedBubblewrap(tools) {
    const s = startShell({
      attended: true,
      tools,
      outside: { bwrap: '#!/bin/sh\necho "setting up uid map: Permission denied" >&2; exit 1' },
    });
    chmodSync(join(s.root, 'bwrap'), 0o755);
    const shell = new Shell(s.home, async (home) => new Bubblewrap(home, join(s.root, 'bwrap')));
    const gate = new Gate(builtInTools, {
      ...s,
      shell,
      approver: { approve: (open) => s.approvals.push(open) },
    });
    return { ...s, run: (command) => gate.call('execute_command', JSON.stringify({ command }), new Turn(s)) };
  }

  test('where bubblewrap is blocked, "prefer" explains once and remembers', async () => {
    const s = withBlockedBubblewrap({});
    const first = s.run('ls');
    const { prompt, answer } = await s.nextApproval();
    expect(prompt.reason).toContain('uid map');
    await answer({ choice: 'always', scope: prompt.grants[0].scope });
    await first;
    expect((await s.run('date')).output).toContain('(not sandboxed)');
  });

  test('where bubblewrap is blocked, "require" refuses', async () => {
    expect(await withBlockedBubblewrap({ shell_sandbox: 'require' }).run('ls')).toMatchObject({
      status: 'refused',
      reason: expect.stringContaining('uid map'),
    });
  });
});

test('a dry run shows what would change, and changes nothing', async () => {
  const server = await startHostServer();
  const script = `rm -rf build cache; mkdir cache; echo b > a; : >> same; echo n > new; rm gone; curl -s localhost:${server.port} || exit 4`;
  const files = {
    'clean.sh': script,
    a: 'a\n',
    same: 's',
    gone: 'g\n',
    'build/x': '',
    'build/deep/y': '',
    'cache/z': '',
  };
  const s = startShell({ attended: true, files, tools: { permissions: {} } });
  const before = snapshot(s.workspace);
  const call = s.run('sh clean.sh');
  const { prompt, answer, dryRun } = await s.nextApproval();
  expect(prompt).toMatchObject({
    canDryRun: true,
    undo: 'can-be-undone',
    preview: { kind: 'command', sandboxed: true },
  });
  const result = await dryRun();
  expect(result.files.map(({ change, path }) => `${change} ${path}`)).toEqual([
    'modify a',
    'delete build/',
    'delete cache/z',
    'delete gone',
    'create new',
  ]);
  expect(result).toMatchObject({ exitCode: 4, total: 6 });
  expect(result.files.slice(0, 2)).toMatchObject([
    { hunks: [{ lines: ['-a', '+b'] }] },
    { remark: '2 files' },
  ]);
  await answer({ choice: 'cancel' });
  await call;
  expect([snapshot(s.workspace), server.requests]).toEqual([before, []]);
});
