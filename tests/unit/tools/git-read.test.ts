import {
  appendFileSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { gitStatus } from '#main/shell/git-status.ts';
import { startTrusting } from '#tests/support/core.ts';
import { snapshot, tempFolder, writeTree } from '#tests/support/folders.ts';
import {
  gitIn,
  isolateGit,
  makeRepository,
  markerProgram,
  startInRepository,
  writeScript,
} from '#tests/support/git.ts';

const READING = [
  ['git_status', {}],
  ['git_diff', {}],
  ['git_diff', { stat: true }],
  ['git_diff', { staged: true }],
  ['git_log', {}],
  ['git_show', {}],
  ['git_branch', {}],
];
const readAll = async (s) =>
  (await Promise.all(READING.map(([tool, args]) => s.text(tool, args)))).join('\n');
const lines = (word) => Array.from({ length: 20 }, (_, index) => `${word} ${index}\n`).join('');
const never = new AbortController().signal;

describe('reading', () => {
  test('status, diff, log, show and branch describe a repository', async () => {
    const s = startInRepository({ 'a.txt': 'one\n', 'old.txt': lines('old'), 'gone.txt': 'x\n', bin: '\0a' });
    s.git('mv', 'old.txt', 'new.txt');
    s.write({ 'a.txt': 'two\n', 'fresh/b.txt': '', bin: '\0b' });
    rmSync(s.path('gone.txt'));
    expect((await s.text('git_status')).split('\n')).toEqual([
      'On branch main',
      'Staged:',
      '  renamed: old.txt -> new.txt',
      'Not staged:',
      '  modified: a.txt',
      '  modified: bin',
      '  deleted: gone.txt',
      'Untracked:',
      '  fresh/',
    ]);
    expect(await s.text('git_diff', { path: 'a.txt' })).toBe(
      'diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two',
    );
    expect(await s.text('git_diff', { stat: true })).toBe('a.txt | +1 -1\nbin | binary\ngone.txt | +0 -1');
    expect(await s.text('git_diff', { staged: true, stat: true })).toBe('old.txt -> new.txt | +0 -0');

    s.commit('Second\n\nBecause.');
    expect(await s.text('git_log', { n: 1 })).toMatch(/^\w+ [\d-]{10} Test \(HEAD -> main\): Second$/);
    expect(await s.text('git_show')).toMatch(/Second\n\s+Because\.[^]*\+two/);
    expect(await s.text('git_show', { ref: 'HEAD~', path: 'a.txt' })).toMatch(/First[^]*\+one$/);
    expect(await s.text('git_show', { ref: 'HEAD~1:a.txt' })).toBe('one');
    expect(await s.text('git_show', { ref: 'HEAD:bin' })).toContain('binary');
    expect(await s.text('git_branch')).toBe('* main');
  });

  test('an unborn branch, a detached HEAD and a merge in progress', async () => {
    const s = startInRepository({});
    s.write({ a: 'base\n' });
    s.git('add', 'a');
    expect(await s.text('git_status')).toContain('On branch main, no commits yet');
    expect(await s.text('git_diff', { staged: true })).toContain('+base');
    expect(await s.text('git_log')).toBe('There are no commits yet.');
    expect(await s.text('git_show')).toContain('There are no commits yet.');

    s.commit('Base');
    s.git('checkout', '--detach');
    s.commit('Theirs', { a: 'theirs\n' });
    expect(await s.text('git_status')).toContain('HEAD detached at');
    s.git('tag', 'theirs');
    s.git('checkout', 'main');
    s.commit('Ours', { a: 'ours\n' });
    expect(() => s.git('merge', 'theirs')).toThrow('merge');
    expect(await s.text('git_status')).toBe('On branch main, merge in progress\nConflicts:\n  a');
    expect(await s.text('git_diff')).toContain('+<<<<<<< HEAD\n ours');
    expect(await s.text('git_diff', { staged: true })).toBe('No changes.');
  });

  test('no repository and no git are said plainly', async () => {
    isolateGit();
    const s = startTrusting();
    expect((await s.call('git_status')).output).toContain('not in a git work tree');
    expect(await gitStatus(s.workspace, never)).toBeUndefined();
    vi.stubEnv('PATH', tempFolder());
    expect((await s.call('git_status')).output).toContain('Git is not installed');
  });

  test('git’s variables in our environment, and display settings, change nothing', async () => {
    const s = startInRepository({ a: 'one\n\nend\n' });
    s.write({ a: 'two\n\nend\n' });
    const plain = await readAll(s);
    const other = tempFolder();
    makeRepository(other, { b: 'other\n' });
    for (const name of ['diff.noprefix', 'diff.mnemonicPrefix', 'diff.suppressBlankEmpty'])
      s.git('config', name, 'true');
    for (const name of ['color.diff', 'color.status']) s.git('config', name, 'always');
    vi.stubEnv('GIT_DIR', join(other, '.git'));
    vi.stubEnv('GIT_WORK_TREE', other);
    vi.stubEnv('GIT_INDEX_FILE', join(other, 'index'));
    vi.stubEnv('GIT_GLOB_PATHSPECS', '1');
    expect(await readAll(s)).toBe(plain);
  });

  test('no argument is an option or a pattern, and odd names stay whole', async () => {
    const names = ['--stat', '*', ':(top)', 'a b/c b/d', 'é"q', 'line\nbreak'];
    const s = startInRepository(Object.fromEntries(names.map((name) => [name, 'old\n'])));
    s.write(Object.fromEntries(names.map((name) => [name, 'new\n'])));
    for (const path of names) {
      const shown = path.includes('\n') ? JSON.stringify(path) : path;
      expect(await s.text('git_diff', { path, stat: true })).toBe(`${shown} | +1 -1`);
    }
    for (const ref of ['--output=made', 'HEAD~..HEAD', ':/First', 'HEAD^{/First}'])
      expect(await s.text('git_show', { ref })).toContain('ref must name one');
  });

  test('huge output is cut with a notice', async () => {
    const s = startInRepository({ big: '', wide: '' });
    s.write({ big: 'a line of text\n'.repeat(500_000), wide: 'x'.repeat(5_000_000) });
    const output = await s.text('git_diff');
    expect(output.length).toBeLessThanOrEqual(128_000);
    expect(output).toContain('Narrow it with path');
    expect(await s.text('git_diff', { path: 'wide' })).toContain('1 line cut at 2,000 characters');
    expect(await s.text('git_diff', { stat: true })).toBe('big | +500000 -0\nwide | +1 -0');
  });

  test('gitStatus gives paths from the folder', async () => {
    const s = startInRepository({ 'project/a': '1', elsewhere: '1' }, { above: true });
    s.write({ 'project/a': '2', 'project/new/b': '', elsewhere: '2' });
    expect(await gitStatus(s.workspace, never)).toMatchObject({
      branch: 'main',
      entries: [
        { path: 'a', unstaged: 'modified' },
        { path: 'new/b', unstaged: 'untracked' },
      ],
    });
  });
});

describe('the boundary', () => {
  test('nothing shows of the repository above the workspace', async () => {
    const s = startInRepository(
      { 'project/a': 'in\n', 'OUTSIDE.txt': 'OUTSIDE\n', OUTSIDE2: lines('moved') },
      { above: true },
    );
    s.commit('OUTSIDE only', { 'OUTSIDE.txt': 'OUTSIDE 2\n' });
    s.git('mv', 'OUTSIDE2', 'project/moved');
    s.write({ 'OUTSIDE.txt': 'OUTSIDE 3\n', 'OUTSIDE-new': '', 'project/a': 'changed\n' });
    const output = await readAll(s);
    expect(output).toContain('added: moved');
    expect(output).toContain('+changed');
    expect(output).not.toContain('OUTSIDE');
    expect(await s.text('git_show', { ref: 'HEAD~' })).not.toContain('OUTSIDE');
    expect(await s.text('git_show', { ref: 'HEAD:a' })).toBe('in');

    const [blob, tree] = ['HEAD:OUTSIDE.txt', 'HEAD^{tree}'].map((name) => s.git('rev-parse', name));
    s.git('tag', '-m', 'A tag', 'blob-tag', blob);
    for (const ref of [blob, tree, 'HEAD^{tree}', 'blob-tag'])
      expect(await s.text('git_show', { ref })).toContain('names no commit');
    expect(await s.text('git_show', { ref: 'HEAD:OUTSIDE.txt' })).toContain('is not a file');
    expect(await s.text('git_show', { ref: 'HEAD:' })).toContain('is not a file');
    expect((await s.call('git_show', { ref: 'HEAD:../OUTSIDE.txt' })).status).toBe('refused');
    expect((await s.call('git_diff', { path: '..' })).status).toBe('refused');
  });

  test('a linked work tree and a submodule work as workspaces', async () => {
    const s = startInRepository({ a: 'one\n' });
    const [linked, source] = [join(s.root, 'linked'), join(s.root, 'source')];
    s.git('worktree', 'add', '-b', 'side', linked);
    writeTree(linked, { a: 'two\n' });
    for (const [tool, args] of [
      ['git_add', { paths: 'a' }],
      ['git_commit', { message: 'Linked' }],
    ])
      expect((await s.call(tool, args, { workspace: linked })).status).toBe('ok');
    expect(s.git('log', '-1', '--format=%s', 'side')).toBe('Linked');

    makeRepository(source, { b: 'inner\n' });
    s.git('-c', 'protocol.file.allow=always', 'submodule', 'add', source, 'sub');
    expect((await s.call('git_show', {}, { workspace: s.path('sub') })).output).toContain('+inner');
    expect(await s.text('git_diff', { path: 'sub/b' })).toContain('another repository');
  });

  test.for([
    ['file', (dotGit, theirs) => writeFileSync(dotGit, `gitdir: ${theirs}\n`)],
    ['link', (dotGit, theirs) => symlinkSync(theirs, dotGit)],
    ['folder', (dotGit, theirs) => writeTree(dotGit, { HEAD: 'ref: refs/heads/main\n', commondir: theirs })],
  ])('a .git %s that points at another project’s history is a read of it', async ([, point]) => {
    isolateGit();
    const s = startTrusting();
    makeRepository(join(s.root, 'other'), { a: 'OUTSIDE\n' });
    point(s.path('.git'), join(s.root, 'other/.git'));
    expect(await s.call('git_show')).toMatchObject({
      status: 'refused',
      reason: expect.stringContaining('outside'),
    });
  });

  test('core.worktree does not widen it', async () => {
    const s = startInRepository({ a: 'one\n' });
    writeTree(s.root, { 'other/a': 'OUTSIDE\n', a: 'OUTSIDE\n', OUTSIDE: '' });
    for (const folder of [s.root, join(s.root, 'other')]) {
      s.git('config', 'core.worktree', folder);
      expect(await readAll(s)).not.toContain('OUTSIDE');
    }
    expect(await s.text('git_status')).toContain('not in a git work tree');
  });

  test('plain files do not make the workspace a repository', async () => {
    isolateGit();
    const config = '[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\n';
    const s = startTrusting({ HEAD: 'ref: refs/heads/main\n', 'objects/': '', 'refs/': '', config });
    expect(gitIn(s.workspace).git('status')).toContain('On branch main');
    expect((await s.call('git_add', { paths: '.' })).output).toContain('not in a git work tree');
  });
});

describe('secrets and denied paths', () => {
  const files = (word) => ({
    '.env': lines(word),
    'q"\n/.env': word,
    'private/plan': word,
    open: `${word.length}\n`,
  });
  const rules = [{ action: 'deny', path: 'private' }];

  test('stay out of every output', async () => {
    const s = startInRepository(files('HUSH'), { tools: { rules } });
    s.write(files('HUSH2'));
    s.git('add', '.');
    s.write(files('HUSH33'));
    const output = await readAll(s);
    expect(output).not.toMatch(/HUSH|private/);
    expect(output).toContain('modified: .env');
    expect(output).toContain('Left out: 3 secret or denied files.');
    expect(output).toContain('+6');
    for (const args of [
      { ref: 'HEAD:.env' },
      { ref: 'HEAD:./x/../.env' },
      { path: '.env' },
      { ref: 'HEAD:private/plan' },
    ])
      expect((await s.call('git_show', args)).status).toBe('refused');
    expect(await s.text('git_show', { ref: s.git('rev-parse', 'HEAD:.env') })).not.toContain('HUSH');

    rmSync(s.path('.env'));
    s.write({ '.env/': '' });
    expect(await s.text('git_show', { ref: 'HEAD:.env' })).not.toContain('HUSH');
  });

  test('also through a rename', async () => {
    const s = startInRepository(
      { '.env': lines('HUSH'), 'private/plan': lines('QUIET') },
      { tools: { rules } },
    );
    s.git('mv', '.env', 'notes');
    s.git('mv', 'private/plan', 'plan');
    for (const name of ['notes', 'plan']) appendFileSync(s.path(name), 'more\n');
    s.git('add', '.');
    const staged = (await readAll(s)) + (await s.text('git_diff', { staged: true, path: 'notes' }));
    s.commit('Rename');
    expect(staged + (await readAll(s)) + (await s.text('git_show', { path: 'plan' }))).not.toMatch(
      /HUSH|QUIET|private/,
    );
  });

  test('a rule for that very secret opens it', async () => {
    const s = startInRepository(
      { '.env': 'HUSH\n' },
      { tools: { rules: [{ action: 'allow', path: '.env' }] } },
    );
    expect(await s.text('git_show', { ref: 'HEAD:.env' })).toBe('HUSH');
    expect(await s.text('git_show')).toContain('+HUSH');
  });
});

describe('reading and previewing run nothing that the repository names', () => {
  const set = (name) => (s, program) => s.git('config', name, program);
  const touch = (path) => utimesSync(path, 1, statSync(path).mtimeMs / 1000 - 100);

  // Each row: how the repository names the program, and a command of plain git's that then runs it.
  test.for([
    ['fsmonitor', set('core.fsmonitor'), ['status']],
    ['pager', set('core.pager'), undefined],
    ['external diff', set('diff.external'), ['diff']],
    ['diff driver', set('diff.x.command'), ['diff']],
    ['textconv', set('diff.x.textconv'), ['diff']],
    ['clean filter', set('filter.a=b.clean'), ['diff']],
    ['smudge filter', set('filter.a=b.smudge'), ['checkout', 'a']],
    ['process filter', set('filter.a=b.process'), ['diff']],
    [
      'included filter',
      (s, program) => {
        s.write({ '.git/more': `[filter "a=b"]\nclean = ${program}\nrequired\n` });
        s.git('config', 'include.path', 'more');
      },
      ['diff'],
    ],
    [
      'work tree’s filter',
      (s, program) => {
        s.git('config', 'extensions.worktreeConfig', 'true');
        s.git('config', '--worktree', 'filter.a=b.clean', program);
      },
      ['diff'],
    ],
    ['hook', (s, program) => symlinkSync(program, s.path('.git/hooks/post-index-change')), ['status']],
    [
      'signature checker',
      (s, program) => {
        const signature = '\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n';
        s.write({ '.git/signed': s.git('cat-file', 'commit', 'HEAD').replace('\n\n', signature) });
        s.git('update-ref', 'HEAD', s.git('hash-object', '-w', '-t', 'commit', '.git/signed'));
        s.git('config', 'log.showSignature', 'true');
        s.git('config', 'gpg.program', program);
      },
      ['log'],
    ],
    [
      'promisor remote',
      (s, program) => {
        const id = s.git('rev-parse', 'HEAD:a');
        rmSync(s.path(`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`));
        const settings = { url: s.root, promisor: 'true', uploadpack: program };
        for (const [name, value] of Object.entries(settings)) s.git('config', `remote.origin.${name}`, value);
        s.git('config', 'protocol.file.allow', 'always');
      },
      ['show', 'HEAD:a'],
    ],
    [
      'submodule’s filter',
      (s, program) => {
        const inner = makeRepository(s.path('sub'), { '.gitattributes': '* filter=y', c: 'c\n' });
        s.git('add', 'sub');
        s.git('config', 'diff.submodule', 'diff');
        inner.git('config', 'filter.y.clean', program);
        touch(s.path('sub/c'));
      },
      ['status'],
    ],
  ])('%s', async ([, configure, control]) => {
    const files = { '.gitattributes': '* diff=x filter=a=b\n', a: 'one\n', b: 'one\n', same: 'same\n' };
    const s = startInRepository(files, { asking: true });
    s.write({ b: 'two\n' });
    s.git('add', 'b');
    s.write({ a: 'two\n' });
    const program = markerProgram('exit 1');
    configure(s, program.path);
    touch(s.path('same'));
    const before = [snapshot(s.workspace), statSync(s.path('.git')).mtimeMs];

    s.setTools({ permissions: Object.fromEntries(READING.map(([tool]) => [tool, 'full'])) });
    await expect.poll(() => s.gate.permissions.policyFor(s.workspace).permissions.git_log).toBe('full');
    expect(await readAll(s)).toContain('modified: a');
    const writing = {
      git_add: { paths: '.' },
      git_commit: { message: 'm' },
      git_checkout: { ref: 'HEAD', paths: '.' },
    };
    for (const [tool, args] of Object.entries(writing)) {
      const stopper = new AbortController();
      let ended = false;
      const outcome = s.call(tool, args, { signal: stopper.signal }).finally(() => (ended = true));
      await expect.poll(() => ended || s.waiting().length > 0, { interval: 5 }).toBe(true);
      stopper.abort();
      await outcome;
    }
    expect(program.hasRun()).toBe(false);
    expect([snapshot(s.workspace), statSync(s.path('.git')).mtimeMs]).toEqual(before);

    // A pager needs a terminal, which a test lacks.
    if (!control) return;
    try {
      s.git(...(control as string[]));
    } catch {
      // The program fails, and git may with it.
    }
    expect(program.hasRun()).toBe(true);
  });

  test('a filter of the user’s own still applies, whatever the repository makes of it', async () => {
    const s = startInRepository({ '.gitattributes': 'a filter=upper\n', a: 'ONE\n' });
    const program = markerProgram();
    appendFileSync(s.userConfig, '[filter "upper"]\nclean = tr a-z A-Z\n');
    s.git('config', 'filter.upper.clean', program.path);
    s.write({ a: 'two\n' });
    expect(await s.text('git_diff')).toContain('+TWO');
    expect(program.hasRun()).toBe(false);
  });

  test('the user’s lock on the index is no obstacle', async () => {
    const s = startInRepository({ a: 'one\n' });
    s.write({ a: 'two\n', '.git/index.lock': 'mine' });
    expect(await readAll(s)).toContain('+two');
    expect(await s.text('git_add', { paths: 'a' })).toContain('index.lock');
    expect(readFileSync(s.path('.git/index.lock'), 'utf8')).toBe('mine');
  });
});

test('a git in the project’s own bin folder is not the one that runs', async () => {
  const s = startInRepository({ a: 'a' });
  const impostor = markerProgram('');
  writeScript(s.path('.venv/bin/git'), impostor.path);
  vi.stubEnv('PATH', `${s.path('.venv/bin')}:${process.env.PATH}`);
  expect([(await s.call('git_status')).status, impostor.hasRun()]).toEqual(['ok', false]);
});
