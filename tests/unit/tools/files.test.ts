import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ALL_FULL, startCore, startTrusting } from '#tests/support/core.ts';

const numbered = (length, width = 1) =>
  Array.from({ length }, (_, index) => `${index + 1}`.padEnd(width, '.')).join('\n');
const output = async (files, tool, args, tools?) =>
  (await startTrusting(files, tools).call(tool, args)).output;

describe('read_file', () => {
  const read = (content, args = {}) => output({ a: content }, 'read_file', { path: 'a', ...args });

  test.each([
    Buffer.from('café\n€\n'),
    Buffer.from('\ufeffcafé\r\n€\r\n'),
    Buffer.from('\ufeffcafé\r\n€\r\n', 'utf16le'),
    Buffer.from('\ufeffcafé\n€\n', 'utf16le').swap16(),
    Buffer.from('caf\xe9\n\x80\n', 'latin1'),
  ])('reads the same text however it was saved (%#)', async (content) => {
    expect(await read(content)).toBe('café\n€\n');
  });

  test('reads a range, and says what is wrong with a bad one', async () => {
    expect(await read(numbered(9), { start_line: 3, end_line: 4 })).toBe('3\n4\n');
    expect(await read(numbered(9), { start_line: 10 })).toContain('only 9 lines');
    expect(await read(numbered(9), { start_line: 3, end_line: 2 })).toContain('before start_line');
  });

  test('pages through a long file by its own notices, losing nothing', async () => {
    const text = numbered(30_000, 40).replaceAll('..', 'é日');
    const s = startTrusting({ a: text });
    const pages = [];
    for (let start_line = 1; start_line;) {
      const [page, notice = ''] = (await s.call('read_file', { path: 'a', start_line })).output.split('\n\n');
      pages.push(page);
      start_line = Number(/start_line: (\d+)/.exec(notice)?.[1]);
    }
    expect(pages.length).toBeGreaterThan(5);
    expect(pages.join('\n')).toBe(text);
    expect((await s.call('read_file', { path: 'a', full_result: true })).output).toBe(text);
  });

  test('cuts a huge line and goes on after it', async () => {
    expect(await read(`${'x'.repeat(5_000_000)}\nnext`)).toMatch(/^x{1999}…\nnext\n\n\[1 line cut/);
  });

  test('names what it cannot read', async () => {
    expect(await read('')).toBe('[The file is empty.]');
    expect(await read(Buffer.from([1, 0, 2]))).toContain('binary file');
    expect(await output({ 'a/': '' }, 'read_file', { path: 'a' })).toContain('is a folder');
    expect(await output({ 'Shot 9\u202fAM': '' }, 'read_file', { path: 'Shot 9 AM' })).toContain(
      '"Shot 9\\u202fAM"',
    );
  });
});

describe('writing', () => {
  test('creates folders, appends, and leaves nothing else behind', async () => {
    const s = startTrusting();
    await s.call('write_file', { path: 'a/b/c.txt', content: '1' });
    await s.call('write_file', { path: 'a/b/c.txt', content: '2', append: true });
    expect([s.read('a/b/c.txt'), readdirSync(s.path('a/b'))]).toEqual(['12', ['c.txt']]);
  });

  test('keeps the mode, a symbolic link and a hard link', async () => {
    const s = startTrusting(
      { run: 'one', alias: { link: 'run' }, data: 'long one' },
      { rules: [{ action: 'allow', path: 'data' }] },
    );
    chmodSync(s.path('run'), 0o755);
    linkSync(s.path('data'), s.path('twin'));
    await s.call('edit_file', { path: 'alias', old_text: 'one', new_text: '1' });
    await s.call('edit_file', { path: 'data', old_text: 'one', new_text: '1' });
    expect([
      s.read('run'),
      statSync(s.path('run')).mode & 0o777,
      lstatSync(s.path('alias')).isSymbolicLink(),
    ]).toEqual(['1', 0o755, true]);
    expect(s.read('twin')).toBe('long 1');
  });

  test('leaves a read-only file alone', async () => {
    const s = startTrusting({ a: 'old' });
    chmodSync(s.path('a'), 0o444);
    expect((await s.call('write_file', { path: 'a', content: 'new' })).output).toContain('read-only');
  });

  test('loses no change when separate turns edit one file at once', async () => {
    const s = startTrusting({ a: numbered(20, 3) });
    const edits = numbered(20, 3)
      .split('\n')
      .slice(9)
      .map((line) => s.call('edit_file', { path: 'a', old_text: line, new_text: 'done' }));
    await Promise.all(edits);
    expect(s.read('a').match(/done/g)).toHaveLength(11);
  });

  test('edits a large file, and refuses one past the limit', async () => {
    const s = startTrusting({ big: `${numbered(100_000, 20)}\nend`, huge: Buffer.alloc(33 * 2 ** 20, 'a') });
    expect((await s.call('edit_file', { path: 'big', old_text: 'end', new_text: 'END' })).output).toContain(
      '+1 -1',
    );
    expect(s.read('big')).toBe(`${numbered(100_000, 20)}\nEND`);
    expect((await s.call('edit_file', { path: 'big', old_text: 'nope', new_text: '' })).output).toContain(
      'not found',
    );
    expect((await s.call('edit_file', { path: 'huge', old_text: 'a', new_text: '' })).output).toContain(
      'the limit is 32 MB',
    );
  });

  test.each([false, true])('that fails half way leaves the old file whole (hard link: %s)', (linked) => {
    const s = startTrusting({ a: 'old' });
    if (linked) linkSync(s.path('a'), s.path('twin'));
    const script = `
      import { readFileSync, statSync } from 'node:fs';
      import { writeWhole } from '#main/workspace/write.ts';
      process.on('SIGXFSZ', () => {});
      const path = process.argv[1];
      await writeWhole(path, Buffer.alloc(99999), { bytes: readFileSync(path), stats: statSync(path) }).catch((error) => console.log(error.code));`;
    // A limit on file size makes the write fail as a full disk would.
    const args = [
      '-c',
      'ulimit -f 8; exec "$@"',
      'sh',
      process.execPath,
      '--input-type=module',
      '-e',
      script,
      s.path('a'),
    ];
    expect(execFileSync('sh', args, { encoding: 'utf8' })).toBe('EFBIG\n');
    expect([readFileSync(s.path('a'), 'utf8'), readdirSync(s.workspace)]).toEqual([
      'old',
      linked ? ['a', 'twin'] : ['a'],
    ]);
  });
});

describe('searching', () => {
  const project = {
    '.gitignore': 'dist/',
    '.git/config': 'token',
    '.env': 'token=1',
    '.env.example': 'token=',
    'dist/a.ts': 'token',
    'src/a.ts': 'use --force\r\ntoken\r\n',
    'src/deep/b.css': 'token',
    'private/c.ts': 'token',
    'a.bin': Buffer.from('token\0'),
    link: { link: 'src' },
  };
  const denied = { rules: [{ action: 'deny', path: 'private' }] };

  test.each([
    [{ pattern: 'token' }, '.env.example:1:token=\nsrc/a.ts:2:token\nsrc/deep/b.css:1:token'],
    [{ pattern: 'token', glob: '.env' }, 'No matches.'],
    [{ pattern: 'token', glob: '**/*' }, '.env.example:1:token=\nsrc/a.ts:2:token\nsrc/deep/b.css:1:token'],
    [{ pattern: 'token', glob: './src/*.{ts,js}' }, 'src/a.ts:2:token'],
    [{ pattern: 'token', path: 'src', glob: 'src/deep/**' }, 'src/deep/b.css:1:token'],
    [{ pattern: 'token', path: 'src', glob: '!*.ts' }, 'src/deep/b.css:1:token'],
    [{ pattern: '--force$' }, 'src/a.ts:1:use --force'],
    [{ pattern: '(?i)TOKEN', path: 'src', glob: '*.css' }, 'src/deep/b.css:1:token'],
    [{ pattern: 'token', path: 'dist/a.ts' }, 'dist/a.ts:1:token'],
  ])('grep %j', async (args, expected) => {
    expect(await output(project, 'grep', args, denied)).toBe(expected);
  });

  test('grep shows a secret once its path is allowed', async () => {
    const tools = { rules: [{ action: 'allow', path: '.env' }] };
    expect(await output(project, 'grep', { pattern: '=1' }, tools)).toBe('.env:1:token=1');
  });

  test('a yes to a folder covers its ask rule, and not its secrets', async () => {
    const s = startCore({
      files: { 'docs/a': 'token', 'docs/.env': 'token' },
      tools: { permissions: ALL_FULL, rules: [{ action: 'ask', path: 'docs/**' }] },
    });
    expect((await s.call('grep', { pattern: 'token' })).output).toBe('No matches.');
    const call = s.call('grep', { pattern: 'token', path: 'docs' });
    await (await s.nextApproval()).answer({ choice: 'once' });
    expect((await call).output).toBe('docs/a:1:token');
  });

  test('with Sluice’s home inside the workspace, nothing of it shows', async () => {
    const s = startTrusting({ a: 'permissions' });
    const above = { workspace: s.root };
    expect((await s.call('grep', { pattern: 'permissions' }, above)).output).toBe('project/a:1:permissions');
    expect((await s.call('find_files', { pattern: '*' }, above)).output).toBe('project/a');
  });

  test('grep explains a bad pattern, and caps a common one', async () => {
    expect(await output(project, 'grep', { pattern: 'a(' })).toMatch(/^Error: regex parse error/);
    const many = { a: numbered(50_000, 8) };
    const lines = async (args) =>
      (await output(many, 'grep', { pattern: '\\d', ...args })).split('\n\n')[0].split('\n').length;
    expect([
      await lines({}),
      await lines({ head_limit: 3 }),
      await lines({ head_limit: 9999 }),
      await lines({ full_result: true }),
    ]).toEqual([500, 3, 2000, 50_000]);
  });

  test.each([
    [{ pattern: '*.ts' }, 'src/a.ts'],
    [{ pattern: 'src/**/*.{ts,css}' }, 'src/a.ts\nsrc/deep/b.css'],
    [{ pattern: '**/.env*' }, '.env\n.env.example'],
    [{ pattern: '*', path: 'dist' }, 'dist/a.ts'],
    [{ pattern: '../*.ts', path: 'src/deep' }, 'src/a.ts'],
  ])('find_files %j', async (args, expected) => {
    expect(await output(project, 'find_files', args, denied)).toBe(expected);
  });

  test('list_directory marks folders and links, and hides what is denied', async () => {
    const listing = await output(project, 'list_directory', {}, denied);
    expect(listing.split('\n')).toEqual([
      '.env',
      '.env.example',
      '.git/',
      '.gitignore',
      'a.bin',
      'dist/',
      'link@',
      'src/',
    ]);
  });

  test('both listings stop at 2,000 paths', async () => {
    const s = startTrusting(
      Object.fromEntries(
        numbered(2100)
          .split('\n')
          .map((name) => [name, '']),
      ),
    );
    for (const result of [await s.call('list_directory'), await s.call('find_files', { pattern: '*' })]) {
      const [paths, notice] = result.output.split('\n\n');
      expect([paths.split('\n').length, notice]).toEqual([2000, expect.stringContaining('full_result')]);
    }
  });
});
