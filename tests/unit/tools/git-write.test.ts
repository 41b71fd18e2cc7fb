import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Turn } from '#main/gate/turn.ts';
import { snapshot } from '#tests/support/folders.ts';
import { makeRepository, markerProgram, startInRepository, writeScript } from '#tests/support/git.ts';

const ONCE = { choice: 'once' };
const staged = (s) => s.git('diff', '--cached', '--name-status', '--no-renames');
const workTree = (s) => Object.entries(snapshot(s.workspace)).filter(([name]) => !name.startsWith('.git/'));

/** Makes the call, and returns what takes it back. */
async function undoably(s, tool, args) {
  const turn = new Turn({ workspace: s.workspace });
  expect(await s.gate.call(tool, JSON.stringify(args), turn)).toMatchObject({ status: 'ok' });
  const selection = { turnId: turn.origin.turnId };
  return () => s.undo.apply(s.workspace, { selection, direction: 'undo', onConflict: 'stop' });
}

describe('git_add', () => {
  test('shows and stages changes, new files and deletions', async () => {
    const s = startInRepository({ a: 'one\n', gone: 'x\n', '.gitignore': 'built\n' }, { asking: true });
    s.write({ a: 'two\n', 'dir/new': 'fresh\n', built: '' });
    rmSync(s.path('gone'));
    makeRepository(s.path('nested'), { b: '' });
    const { outcome, approval, preview } = await s.propose('git_add', { paths: ['.'] });
    expect(preview).toMatch(/^Stage 3 files[^]*deleted +gone[^]*\+two[^]*\+fresh$/);
    expect(approval.prompt.preview.files).toMatchObject([
      { path: 'a', change: 'modify', hunks: [{ oldStart: 1, newStart: 1, lines: ['-one', '+two'] }] },
      { path: 'gone', change: 'delete', added: 0, removed: 1 },
      { path: 'dir/new', change: 'create', hunks: [{ newStart: 1, lines: ['+fresh'] }] },
    ]);
    await approval.answer(ONCE);
    expect((await outcome).output).toContain('Left out: 1 nested repository');
    expect(staged(s)).toBe('M\ta\nA\tdir/new\nD\tgone');
  });

  test('takes names as they are, and says why it cannot', async () => {
    const s = startInRepository({ '.gitignore': 'built/\n', kind: 'file' });
    rmSync(s.path('kind'));
    s.write({ '-A': '', '*': '', other: '', 'built/a': '', 'kind/now': 'folder' });
    await s.call('git_add', { paths: '-A' });
    await s.call('git_add', { path: '*' });
    await s.call('git_add', { paths: ['kind'] });
    expect(staged(s)).toBe('A\t*\nA\t-A\nD\tkind\nA\tkind/now');
    expect(await s.text('git_add', { paths: 'built/a' })).toContain('ignored');
    expect(await s.text('git_add', { paths: 'oth*' })).toContain('does not exist');
    expect(await s.text('git_add', { paths: '.gitignore' })).toBe('Nothing to stage.');
    expect(await s.text('git_add')).toContain('needs paths');
  });

  test('staging is reading, so a secret asks and a denied file refuses', async () => {
    const s = startInRepository(
      { a: '' },
      { asking: true, tools: { rules: [{ action: 'deny', path: 'private' }] } },
    );
    s.write({ 'app/.env': 'HUSH', 'docs/private': '' });
    expect((await s.call('git_add', { paths: 'docs' })).status).toBe('refused');
    const { outcome, approval, preview } = await s.propose('git_add', { paths: 'app' });
    expect(approval.prompt).toMatchObject({ guarded: true, reason: 'app/.env may hold secrets' });
    expect(preview).not.toContain('HUSH');
    await approval.answer(ONCE);
    await outcome;
    expect((await s.propose('git_commit', { message: 'm' })).preview).toMatch(
      /^(?![^]*HUSH)[^]*may hold secrets/,
    );
  });
});

describe('git_commit', () => {
  test('shows the branch, hooks, message and diff, and commits that', async () => {
    const s = startInRepository({ a: 'one\n' }, { asking: true });
    const hook = markerProgram('', s.path('.git'));
    writeScript(s.path('.git/hooks/pre-commit'), hook.path);
    s.write({ a: 'two\n' });
    s.git('add', 'a');
    const message = '--amend\n\n# Stays';
    const { outcome, approval, preview } = await s.propose('git_commit', { message });
    expect(preview).toMatch(
      /^Commit 1 file to main\nRuns hooks in .git\/hooks: pre-commit\n\n> --amend[^]*\+two$/,
    );
    expect(approval.prompt).toMatchObject({ guarded: false, undo: 'cannot-be-undone' });
    expect(hook.hasRun()).toBe(false);
    await approval.answer(ONCE);
    expect((await outcome).output).toMatch(/^Committed 1 file to main: \w+ --amend$/);
    expect(s.git('log', '--format=%B')).toBe(`${message}\n\nFirst`);
    expect(hook.hasRun()).toBe(true);
  });

  test('makes the first commit and ends a merge', async () => {
    const s = startInRepository({});
    expect(await s.text('git_commit', { message: 'm' })).toContain('Nothing is staged');
    expect((await s.call('git_commit', { message: ' ' })).status).toBe('error');
    s.write({ a: 'base\n' });
    await s.call('git_add', { paths: 'a' });
    await s.call('git_commit', { message: 'Base' });
    await s.call('git_checkout', { ref: 'side', create: true });
    s.commit('Side', { a: 'side\n' });
    await s.call('git_checkout', { ref: 'main' });
    s.commit('Main', { a: 'main\n' });
    expect(() => s.git('merge', 'side')).toThrow('merge');
    expect(await s.text('git_commit', { message: 'm' })).toContain('unresolved conflicts');
    expect(await s.text('git_checkout', { ref: 'side' })).toContain('merge is in progress');
    s.write({ a: 'main\n' });
    await s.call('git_add', { paths: 'a' });
    await s.call('git_commit', { message: 'Merge' });
    expect(s.git('log', '-1', '--format=%P').split(' ')).toHaveLength(2);
  });

  test('never includes what is staged outside the workspace', async () => {
    const s = startInRepository({ 'project/a': '1', OUTSIDE: 'out' }, { above: true });
    s.write({ 'project/a': '2', OUTSIDE: 'changed' });
    await s.call('git_add', { paths: '.' });
    expect(staged(s)).toBe('M\tproject/a');
    expect((await s.call('git_commit', { message: 'Inside' })).status).toBe('ok');
    s.git('checkout', 'OUTSIDE');
    s.git('mv', 'OUTSIDE', 'project/b');
    const output = await s.text('git_commit', { message: 'Both' });
    expect(output).toContain('outside the workspace are staged');
    expect(output).not.toContain('OUTSIDE');
    expect(s.git('log', '--format=%s')).toBe('Inside\nFirst');
  });

  test('passes on a hook’s complaint, and gives a hook no input to wait for', async () => {
    const s = startInRepository({ a: '1' });
    writeScript(
      s.path('.git/hooks/pre-commit'),
      `cat; git diff --cached --name-only -- '*'; echo failed; exit 1`,
    );
    s.write({ a: '2' });
    s.git('add', 'a');
    expect(await s.call('git_commit', { message: 'm' })).toMatchObject({
      status: 'error',
      reason: expect.stringMatching(/^a\nfailed\nGit ran in the sandbox/),
    });
  });
});

describe('git_checkout', () => {
  test('discards changes and whatever is in their way, and undo brings it all back', async () => {
    const s = startInRepository({ a: 'one\n', 'dir/b': 'b\n', kind: 'file\n', 'was/c': 'c\n' });
    for (const name of ['dir', 'kind', 'was']) rmSync(s.path(name), { recursive: true });
    s.write({ a: 'mine\n', 'kind/untracked': 'precious\n', was: 'a file now\n', other: 'stays\n' });
    const before = workTree(s);
    const undo = await undoably(s, 'git_checkout', { paths: '.' });
    expect(s.git('status', '--short')).toBe('?? other');
    await undo();
    expect(workTree(s)).toEqual(before);
  });

  test('takes a path as it is', async () => {
    const s = startInRepository({ '*': 'one', other: 'one' });
    s.write({ '*': 'two', other: 'two' });
    await s.call('git_checkout', { paths: '*' });
    expect(['*', 'other'].map(s.read)).toEqual(['one', 'two']);
  });

  test('undo brings back a file too large for the baseline of commands', async () => {
    const s = startInRepository({ big: 'small' });
    s.write({ big: Buffer.alloc(17 * 2 ** 20, 'mine') });
    const undo = await undoably(s, 'git_checkout', { paths: 'big' });
    expect(s.read('big')).toBe('small');
    expect((await undo()).restored).toEqual(['big']);
    expect(s.read('big')).toHaveLength(17 * 2 ** 20);
  });

  test('restores from a commit, and leaves what that commit lacks', async () => {
    const s = startInRepository({ a: 'one\n', b: 'b\n' }, { asking: true });
    s.git('rm', 'b');
    s.commit('Second', { a: 'two\n', later: 'x\n' });
    s.write({ a: 'mine\n', later: 'mine\n' });
    const { outcome, approval, preview } = await s.propose('git_checkout', { ref: 'HEAD~', paths: ['.'] });
    expect(preview).toMatch(/^Discard the changes to 2 files[^]*modify a\n[^]*-mine\n\+one/);
    expect(preview).not.toContain('later');
    expect(approval.prompt.undo).toBe('can-be-undone');
    await approval.answer(ONCE);
    await outcome;
    expect(['a', 'b', 'later'].map(s.read)).toEqual(['one\n', 'b\n', 'mine\n']);
    expect(await s.text('git_checkout', { paths: 'nope' })).toContain('nope is not in the index');
  });

  test('switches branch, keeps local edits, and undo restores an ignored file that it replaced', async () => {
    const s = startInRepository({ a: 'one\n', 'dir/gone': 'x\n', mine: '1\n' });
    s.git('checkout', '-b', 'side');
    s.git('rm', 'dir/gone');
    s.commit('Side', { a: 'side\n', 'new/local': 'theirs\n' });
    s.git('checkout', 'main');
    s.write({ '.git/info/exclude': 'local\n', 'new/local': 'ignored\n', mine: '2\n', a: 'clash\n' });
    expect(await s.text('git_checkout', { ref: 'side' })).toContain('would be overwritten');
    s.write({ a: 'one\n' });
    const before = workTree(s);
    const undo = await undoably(s, 'git_checkout', { ref: 'side' });
    expect([s.git('branch', '--show-current'), s.read('new/local'), s.read('mine')]).toEqual([
      'side',
      'theirs\n',
      '2\n',
    ]);
    await undo();
    expect(workTree(s)).toEqual(before);
  });

  test('tracks a remote branch, detaches at a commit, and never takes a ref for a file', async () => {
    const s = startInRepository({ a: 'one\n' });
    s.git('remote', 'add', 'origin', s.root);
    s.git('update-ref', 'refs/remotes/origin/topic', 'HEAD');
    await s.call('git_checkout', { ref: 'topic' });
    expect(await s.text('git_branch')).toBe('  main\n* topic -> origin/topic\n  origin/topic (remote)');
    expect(await s.text('git_checkout', { ref: 'HEAD~0' })).toContain('detached HEAD');
    s.write({ a: 'mine\n' });
    for (const ref of ['a', '--force', '-'])
      expect((await s.call('git_checkout', { ref })).status).toBe('error');
    expect(s.read('a')).toBe('mine\n');
  });

  test('each file that a switch would write faces the gate', async () => {
    const s = startInRepository({ 'project/a': '1', OUTSIDE: '1' }, { above: true });
    for (const [branch, file] of Object.entries({
      wide: 'OUTSIDE',
      risky: 'project/.envrc',
      fine: 'project/a',
    })) {
      s.git('checkout', '-b', branch, 'main');
      s.commit(branch, { [file]: '2' });
    }
    s.git('checkout', 'main');
    const wide = await s.call('git_checkout', { ref: 'wide' });
    expect(wide).toMatchObject({
      status: 'refused',
      reason: expect.stringContaining('outside the workspace'),
    });
    expect(wide.output).not.toContain('OUTSIDE');
    expect((await s.call('git_checkout', { ref: 'risky' })).reason).toContain(
      '.envrc can make code run later',
    );
    expect(s.git('branch', '--show-current')).toBe('main');
    expect((await s.call('git_checkout', { ref: 'fine' })).status).toBe('ok');
    expect(s.read('a')).toBe('2');
  });
});

describe('every writing tool', () => {
  const CALLS = [
    ['git_add', { paths: 'a' }, (s) => s.write({ a: 'later\n' })],
    ['git_commit', { message: 'm' }, (s) => s.git('add', 'a')],
    ['git_checkout', { paths: 'a' }, (s) => s.write({ a: 'later\n' })],
    ['git_branch', { name: 'new' }, (s) => s.commit('Later')],
  ];
  function start(options) {
    const s = startInRepository({ a: 'one\n' }, options);
    s.write({ a: 'two\n' });
    s.git('add', 'a');
    s.write({ a: 'three\n' });
    return s;
  }

  test.for(CALLS)('%s asks again if what it showed has changed', async ([tool, args, change]) => {
    const s = start({ asking: true });
    const { outcome, approval } = await s.propose(tool, args);
    change(s);
    await approval.answer(ONCE);
    const again = await s.nextApproval();
    expect(again.prompt.replanned).toBe(true);
    await again.answer(ONCE);
    expect((await outcome).status).toBe('ok');
  });

  test('is refused in Plan mode', async () => {
    const s = start();
    const mode = () => 'plan';
    for (const [tool, args] of CALLS)
      expect((await s.call(tool, args, { mode })).reason).toContain('Plan mode');
    expect((await s.call('git_branch', {}, { mode })).status).toBe('ok');
  });

  test('git_branch creates without switching, and takes no option', async () => {
    const s = start();
    await s.call('git_branch', { name: 'feature/x' });
    for (const name of ['-D', '@{-1}', 'a~b', 'main'])
      expect((await s.call('git_branch', { name })).status).toBe('error');
    expect(await s.text('git_branch')).toBe('  feature/x\n* main');
  });

  test.for(['Stop', 'a timeout'])('%s ends git and leaves no lock', async (how) => {
    const s = start({ tools: { executor: { timeout: how === 'Stop' ? 60 : 3 } } });
    const lock = join(s.workspace, '.git/index.lock');
    // Stalls for as long as git holds the lock.
    const filter = markerProgram(`while [ -e '${lock}' ]; do sleep 0.05; done`, s.path('.git'));
    s.write({ '.gitattributes': 'a filter=slow\n' });
    s.git('config', 'filter.slow.clean', filter.path);
    const stopper = new AbortController();
    const outcome = s.call('git_add', { paths: 'a' }, { signal: stopper.signal });
    await expect.poll(() => filter.hasRun() && existsSync(lock)).toBe(true);
    if (how === 'Stop') stopper.abort();
    expect((await outcome).status).toBe(how === 'Stop' ? 'cancelled' : 'error');
    expect(existsSync(lock)).toBe(false);
  });
});
