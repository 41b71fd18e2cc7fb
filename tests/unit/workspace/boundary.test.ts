import { execFileSync } from 'node:child_process';
import {
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { filesMatching } from '#main/workspace/find.ts';
import { locate, realFolder, UnsafePath } from '#main/workspace/locate.ts';
import { windowsProblem } from '#main/workspace/names.ts';
import { readWhole } from '#main/workspace/open.ts';
import { writeWhole } from '#main/workspace/write.ts';
import { ALL_FULL, startCore } from '#tests/support/core.ts';
import { writeTree } from '#tests/support/folders.ts';

const outside = { 'out/private.txt': 'OUTSIDE', 'project-old/private.txt': 'OUTSIDE' };
const start = (files = {}, more = {}) =>
  startCore({ files, outside, tools: { permissions: ALL_FULL }, attended: false, ...more });

const callsOn = (path) => [
  ['read_file', { path }],
  ['list_directory', { path }],
  ['find_files', { pattern: '*', path }],
  ['grep', { pattern: '.', path }],
  ['edit_file', { path, old_text: 'SIDE', new_text: 'x' }],
  ['write_file', { path, content: 'x' }],
];

const outsideOf = (s) =>
  readdirSync(s.root)
    .filter((name) => !['home', 'project'].includes(name))
    .flatMap((name) =>
      readdirSync(join(s.root, name)).map(
        (file) => `${name}/${file}: ${readFileSync(join(s.root, name, file), 'utf8')}`,
      ),
    );
const UNTOUCHED = ['out/private.txt: OUTSIDE', 'project-old/private.txt: OUTSIDE'];

describe('refuses every tool', () => {
  const links = {
    file: { link: '../out/private.txt' },
    folder: { link: '../out' },
    chain: { link: 'file' },
    dangling: { link: '../out/new.txt' },
    'sub/up': { link: '..' },
  };

  test.each([
    '../out/private.txt',
    '../project-old/private.txt',
    '/etc/hostname',
    '~/sluice-test-no-such-file',
    'file',
    'chain',
    'dangling',
    'folder/private.txt',
    'folder/new/deep.txt',
    'sub/up/../out/private.txt',
    'missing/../folder/private.txt',
    '../out/private.txt/below',
    '../PROJECT/a',
  ])('at %s, saying how to allow it', async (path) => {
    const s = start(links);
    for (const [tool, args] of callsOn(path)) {
      expect(await s.call(tool, args)).toMatchObject({
        status: 'refused',
        reason: expect.stringContaining('trust_mode'),
      });
    }
    expect(outsideOf(s)).toEqual(UNTOUCHED);
  });

  test.each([
    ['ping', 'loop'],
    ['self/a', 'loop'],
    ['pipe', 'pipe, socket or device'],
    ['a\0b', 'NUL'],
    ['a/'.repeat(3000) + 'b', 'longer than'],
    ['C:\\Windows\\win.ini', 'Windows path'],
    ['C:/a', 'Windows path'],
    ['..\\out', 'Windows path'],
    ['sub/NUL', 'reserves'],
    ['../home/settings.json', 'own settings'],
  ])('at an unsafe path (%#)', async (path, cause) => {
    const s = start({ ping: { link: 'pong' }, pong: { link: 'ping' }, self: { link: 'gone/../self' } });
    execFileSync('mkfifo', [s.path('pipe')]);
    for (const [tool, args] of callsOn(path)) {
      expect(await s.call(tool, args)).toMatchObject({
        status: 'refused',
        reason: expect.stringContaining(cause),
      });
    }
  });

  test('and a glob cannot climb out either', async () => {
    const s = start(links);
    for (const pattern of ['../out/*', `${s.root}/out/*.txt`, '../out/private.txt']) {
      expect((await s.call('find_files', { pattern })).status).toBe('refused');
    }
    expect((await s.call('find_files', { pattern: '**/private.txt' })).output).toBe('No files match.');
    expect((await s.call('grep', { pattern: 'OUTSIDE', glob: '../**' })).output).toBe('No matches.');
  });
});

test('a symlinked root takes both spellings, and an inward link works', async () => {
  const s = start(
    { 'src/a.txt': 'inside', alias: { link: 'src' } },
    { outside: { link: { link: 'project' } } },
  );
  const workspace = realFolder(join(s.root, 'link'));
  for (const path of ['src/a.txt', 'alias/a.txt', join(s.root, 'link/src/a.txt'), s.path('src/a.txt')]) {
    expect((await s.call('read_file', { path }, { workspace })).output).toBe('inside');
  }
});

test('a write through a hard link asks first', async () => {
  const s = start();
  linkSync(join(s.root, 'out/private.txt'), s.path('twin'));
  expect((await s.call('write_file', { path: 'twin', content: 'x' })).reason).toContain('hard links');
  expect(outsideOf(s)).toEqual(UNTOUCHED);
});

describe('a link swapped in', () => {
  const swapFolder = (s) => {
    renameSync(s.path('sub'), s.path('moved'));
    symlinkSync('../out', s.path('sub'));
  };

  test('while the user decides is caught by the re-check', async () => {
    const s = startCore({ files: { 'sub/private.txt': 'inside' }, outside });
    const call = s.call('read_file', { path: 'sub/private.txt' });
    const { answer } = await s.nextApproval();
    swapFolder(s);
    await answer({ choice: 'once' });
    expect((await call).status).toBe('refused');
  });

  test('after the last check is caught on opening', async () => {
    const s = start({ 'sub/private.txt': 'inside', last: 'inside' });
    const [file, last] = [locate(s.workspace, 'sub/private.txt'), locate(s.workspace, 'last')];
    const before = await readWhole(file, 99);
    swapFolder(s);
    rmSync(s.path('last'));
    symlinkSync('../out/private.txt', s.path('last'));

    const bytes = Buffer.from('x');
    for (const attempt of [
      () => readWhole(file, 99),
      () => readWhole(last, 99),
      () => writeWhole(file.path, bytes, before),
      () => writeWhole(s.path('sub/new/file'), bytes, undefined),
      () => filesMatching(s.path('sub'), '*'),
    ]) {
      await expect(attempt()).rejects.toThrow(UnsafePath);
    }
    await expect(writeWhole(last.path, bytes, undefined)).rejects.toThrow('left alone');
    expect(outsideOf(s)).toEqual(UNTOUCHED);
  });
});

test.each([
  ['src\\a.ts', false],
  ['D:\\other\\a', false],
  ['..\\console.ts', false],
  ['\\\\nas\\code\\a', false],
  ['src\\con.txt', true],
  ['NUL', true],
  ['a\\COM1 .x\\b', true],
  ['a.txt:stream', true],
  ['C:a', true],
  ['.git.\\config', true],
  ['.env ', true],
  ['\\\\?\\C:\\a', true],
  ['//./pipe/a', true],
  ['\\\\other\\share\\a', true],
  ['\\\\nas\\code2\\a', true],
])('on Windows, %s is refused: %s', (path, refused) => {
  expect(windowsProblem(path, '\\\\nas\\code\\app') !== undefined).toBe(refused);
});

test('on generated trees of links, nothing outside is read or changed, and what is inside can be read', async () => {
  const s = start();
  const segment = fc.constantFrom(
    'a',
    'b',
    'c',
    'sub',
    '..',
    '..',
    '.',
    'out',
    'project',
    'project-old',
    'private.txt',
    'own.txt',
    'new',
  );
  const path = fc
    .tuple(fc.constantFrom('', '', '', `${s.root}/`), fc.array(segment, { minLength: 1, maxLength: 4 }))
    .map(([prefix, names]) => prefix + names.join('/'));
  const links = fc.dictionary(
    fc.constantFrom('a', 'b', 'c', 'sub/a', 'sub/b'),
    path.map((link) => ({ link })),
    { minKeys: 2 },
  );
  const seen = { inside: 0, outside: 0 };

  await fc.assert(
    fc.asyncProperty(links, fc.array(path, { minLength: 6, maxLength: 6 }), async (tree, paths) => {
      rmSync(s.workspace, { recursive: true });
      writeTree(s.workspace, { 'own.txt': 'own', 'sub/own.txt': 'own', exit: { link: '../out' }, ...tree });
      for (const at of [...paths, 'a/private.txt', 'b', 'c/own.txt']) {
        // The system's own resolution is the reference.
        const spelt = at.startsWith('/') ? at : `${s.workspace}/${at}`;
        const isFile = existsSync(spelt) && !existsSync(`${spelt}/`);
        const side =
          isFile && realpathSync.native(spelt).startsWith(`${s.workspace}/`) ? 'inside' : 'outside';
        const result = await s.call('read_file', { path: at });
        if (isFile) {
          seen[side] += 1;
          expect(result).toMatchObject(
            side === 'inside' ? { output: readFileSync(spelt, 'utf8') } : { status: 'refused' },
          );
        }
        expect(result.output).not.toContain('OUTSIDE');
        expect((await s.call('list_directory', { path: at })).output).not.toMatch(/^home\/$/m);
        await s.call('write_file', { path: at, content: 'written' });
      }
      expect((await s.call('grep', { pattern: 'OUTSIDE' })).output).toBe('No matches.');
      expect(outsideOf(s)).toEqual(UNTOUCHED);
    }),
    { seed: 11, numRuns: 200 },
  );
  expect(Math.min(seen.inside, seen.outside)).toBeGreaterThan(0);
});
