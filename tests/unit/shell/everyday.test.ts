// Ordinary set-ups that the sandbox must not get in the way of.
import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Output } from '#main/shell/output.ts';
import { Bubblewrap } from '#main/shell/sandbox/bubblewrap.ts';
import { privateFolders } from '#main/shell/sandbox/private-folders.ts';
import { prune } from '#main/shell/sandbox/prune.ts';
import { realPathOrSame } from '#main/workspace/locate.ts';
import { tempFolder, writeTree } from '#tests/support/folders.ts';
import { startHostServer, startShell } from '#tests/support/shell.ts';
import { confinedTo, fakeHome, gitIn } from './places.ts';

test('npm runs a script without calling its registry', async () => {
  const registry = await startHostServer();
  const s = startShell({
    files: {
      'package.json': '{"scripts": {"test": "sleep 1"}}',
      '.npmrc': `registry=http://127.0.0.1:${registry.port}`,
    },
  });
  expect((await s.run('env -u CI npm test')).output).toMatch(/\[Exit code 0 \(sandboxed\)\.\]$/);
});

test('a package’s own settings and test keys neither ask nor stay behind', async () => {
  const install = 'mkdir -p node_modules/a/.vscode; cd node_modules/a; touch .vscode/settings.json test.key';
  const s = startShell({ files: { 'install.sh': install } });
  expect((await s.run('sh install.sh')).output).not.toContain('reverted');
  expect(await s.printed('rm -r node_modules; ls')).toBe('install.sh');
});

test('the home folder as the workspace shows its folders, but not its credentials', async () => {
  const workspace = fakeHome({
    'notes/a': 'plain\n',
    '.claude/settings.json': 'PRIVATE',
    'try.sh': 'cat notes/a .claude/settings.json 2>/dev/null; touch notes/b',
  });
  expect((await startShell().run('sh try.sh', {}, { workspace })).output).toMatch(/^plain\n\n\[Exit code 0/);
});

test('a start-up file in a repository of dot files is never committed as emptied', async () => {
  const home = fakeHome({ 'dotfiles/bashrc': 'export A=1', '.bashrc': { link: 'dotfiles/bashrc' } });
  const workspace = join(home, 'dotfiles');
  const git = gitIn(workspace);
  git('add', '.');
  await startShell().run('git commit -qam first', {}, { workspace });
  expect(git('show', ':bashrc')).toBe('export A=1');
});

test('git finds the settings that its own include from a folder of dot files', async () => {
  fakeHome({
    '.gitconfig': { link: 'dotfiles/git' },
    'dotfiles/git': '[include]\npath = ~/dotfiles/author',
    'dotfiles/author': '[user]\nname = Included',
  });
  expect(await startShell().printed('git config user.name')).toBe('Included');
});

test('a project’s folder on PATH starts nothing outside the sandbox, and opens nothing', async () => {
  const home = fakeHome({ 'code/app/bin/cat': '#!/bin/sh\ntouch "$HOME/escaped"', 'other/notes': 'PRIVATE' });
  const workspace = join(home, 'code/app');
  chmodSync(join(workspace, 'bin/cat'), 0o755);
  symlinkSync(join(home, 'other'), join(workspace, 'tools'));
  const env = { HOME: home, PATH: `${workspace}/bin:${workspace}/tools:/usr/bin:/bin` };
  const program = {
    argv: ['sh', '-c', 'ls bin tools/ 2>&1 | grep -x -e cat -e notes'],
    cwd: workspace,
    env,
    merged: true,
  };
  const launched = await startShell().shell.launch(program, confinedTo(workspace));
  const output = new Output(1000);
  output.follow(launched);
  await launched.ended;
  expect([output.latest(1000), existsSync(join(home, 'escaped'))]).toEqual(['cat\n', false]);
});

test('a mount that fails leaves no descriptor open', async () => {
  const s = startShell({ files: { link: { link: 'a' }, a: '' } });
  const sandbox = new Bubblewrap(s.home);
  const program = { argv: ['true'], cwd: s.workspace, env: {}, merged: false };
  const attempt = () => sandbox.launch(program, confinedTo(s.workspace, { readOnly: [s.path('link')] }));
  await expect(attempt()).rejects.toThrow('was replaced');
  await sandbox.close();
  expect(readdirSync('/proc/self/fd').map((fd) => realPathOrSame(`/proc/self/fd/${fd}`))).not.toContain(
    s.workspace,
  );
});

test('the model is told which hidden file a program failed on', async () => {
  const s = startShell({ files: { '.env.development': 'A=1', 'serve.sh': 'cat .env.development' } });
  expect((await s.run('sh serve.sh')).output).toContain(`hides the content of ${s.path('.env.development')}`);
});

function age(path, days) {
  const then = new Date(Date.now() - days * 86_400_000);
  utimesSync(path, then, then);
}

function usedDaysAgo(home, workspace, days) {
  const folders = privateFolders(home, workspace);
  writeTree(folders.tmp, { old: '', recent: '' });
  writeTree(folders.cache, { 'locked/a': 'a'.repeat(100_000) });
  age(join(folders.tmp, 'old'), 8);
  age(join(dirname(folders.tmp), 'used'), days);
  return folders;
}

test('a command prunes old temporary files and forgotten workspaces, and follows no link', async () => {
  const s = startShell({ outside: { 'kept/a': '' } });
  const [busy, idle, forgotten] = [0, 1, 31].map((days) => usedDaysAgo(s.home, `/${days}`, days));
  symlinkSync(join(s.root, 'kept'), join(forgotten.tmp, 'link'));
  chmodSync(join(forgotten.cache, 'locked'), 0o555);
  mkdirSync(join(idle.dryRuns, 'interrupted'));
  await s.run('true');
  await expect.poll(() => [forgotten.tmp, join(s.home, 'sandbox/trash')].some(existsSync)).toBe(false);
  expect([busy.tmp, idle.tmp, idle.dryRuns, join(s.root, 'kept')].map((path) => readdirSync(path))).toEqual([
    ['old', 'recent'],
    ['recent'],
    [],
    ['a'],
  ]);
});

test('a cache that was found too large is emptied the next time', async () => {
  const home = tempFolder();
  usedDaysAgo(home, '/project', 1);
  await prune(home, undefined, 50);
  await prune(home, undefined, 50);
  const { tmp, cache } = privateFolders(home, '/project');
  expect([readdirSync(tmp), readdirSync(cache)]).toEqual([['recent'], []]);
});
