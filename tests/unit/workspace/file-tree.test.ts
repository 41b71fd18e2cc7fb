import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FileTree } from '#main/workspace/file-tree.ts';
import { tempFolder, writeTree } from '#tests/support/folders.ts';

const filesOf = (tree) => tree.files().toSorted((one, other) => (one < other ? -1 : 1));

test('lists what git does not ignore, for generated trees and patterns', async () => {
  const root = tempFolder();
  execFileSync('git', ['init', '-q', root]);
  const folder = fc
    .array(fc.constantFrom('a', 'b', 'build'), { maxLength: 3 })
    .map((names) => names.map((name) => `${name}/`).join(''));
  const file = fc.tuple(folder, fc.constantFrom('x.log', 'y.ts', '.z')).map((parts) => [parts.join(''), '']);
  const pattern = fc.constantFrom(
    '*.log',
    '!x.log',
    'build/',
    '!build/',
    '/a',
    'a/b',
    '**/b/*.ts',
    'b/*',
    '!b/a/',
    '.*',
  );
  const ignoreFile = fc
    .tuple(folder, fc.array(pattern, { maxLength: 3 }))
    .map(([at, lines]) => [`${at}.gitignore`, lines.join('\r\n')]);
  const tree = new FileTree(join(root, 'top'));
  await fc.assert(
    fc.property(fc.array(fc.oneof(file, file, ignoreFile), { minLength: 8, maxLength: 20 }), (entries) => {
      rmSync(join(root, 'top'), { recursive: true, force: true });
      writeTree(join(root, 'top'), Object.fromEntries(entries));
      const git = execFileSync('git', ['-c', 'core.excludesFile=', 'ls-files', '-o', '--exclude-standard'], {
        cwd: join(root, 'top'),
        encoding: 'utf8',
      });
      expect(filesOf(tree)).toEqual(git.split('\n').filter(Boolean));
    }),
    { seed: 2, numRuns: 150 },
  );
});

test('notices every kind of change to folders that it had settled on', async () => {
  const root = tempFolder({
    'src/a': '',
    'src/b.log': '',
    'empty/deep/': '',
    '.gitignore': '*.log',
    'src/.ignore': '',
  });
  // With the clock ahead, every folder looks long unchanged and so is trusted.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const tree = new FileTree(root);
  const after = async (change) => {
    filesOf(tree);
    await new Promise((resolve) => setTimeout(resolve, 30));
    change();
    return filesOf(tree).filter((path) => !path.endsWith('ignore'));
  };
  expect(await after(() => writeFileSync(join(root, 'empty/deep/new'), ''))).toEqual([
    'empty/deep/new',
    'src/a',
  ]);
  expect(await after(() => writeFileSync(join(root, '.gitignore'), 'empty'))).toEqual(['src/a', 'src/b.log']);
  expect(await after(() => writeFileSync(join(root, 'src/.ignore'), 'a'))).toEqual(['src/b.log']);
  expect(await after(() => renameSync(join(root, 'src'), join(root, 'lib')))).toEqual(['lib/b.log']);
  expect(await after(() => mkdirSync(join(root, 'lib/.git')))).toEqual(['lib/b.log']);
});

test('looks inside an ignored folder when sent there', () => {
  const root = tempFolder({
    '.gitignore': 'node_modules/\n*.log',
    'node_modules/a/index.js': '',
    'node_modules/a/x.log': '',
  });
  expect(filesOf(new FileTree(join(root, 'node_modules/a')))).toEqual(['index.js']);
});
