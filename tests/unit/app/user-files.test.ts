import { chmodSync, linkSync, lstatSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UserFiles } from '#main/app/files/user-files.ts';
import { rankPaths } from '#main/workspace/rank.ts';
import { snapshot, tempFolder, writeTree, type Tree } from '#tests/support/folders.ts';

function open(tree: Tree) {
  const root = tempFolder({ 'outside.txt': 'outside', 'project/nest/home/settings.json': '{}' });
  const project = join(root, 'project');
  writeTree(project, tree);
  return { root, project, files: new UserFiles(project, join(project, 'nest/home')) };
}

test('a listing has folders first, counts in order, and marks what is ignored', async () => {
  const { files } = open({
    '.gitignore': '*.log\nbuild/\n',
    '.git/': '',
    'build/': '',
    'a10.ts': '',
    'a2.ts': '',
    'src/x.log': '',
    linked: { link: 'src' },
  });
  expect((await files.list('.')).split('\0')).toEqual([
    'Dbuild',
    'dlinked',
    'dnest',
    'dsrc',
    'f.gitignore',
    'fa2.ts',
    'fa10.ts',
  ]);
  expect(await files.list('src')).toBe('Fx.log');
});

test('nothing reaches outside the workspace or into the home', async () => {
  const { root, files } = open({ 'a.txt': 'a', out: { link: '..' }, dangling: { link: '../new.txt' } });
  const before = snapshot(root);
  for (const path of [
    '../outside.txt',
    join(root, 'outside.txt'),
    'out/outside.txt',
    'nest/home/settings.json',
  ]) {
    const refusal = /outside the workspace|Sluice’s home/;
    expect(files.isFile(path)).toBe(false);
    await expect(files.read(path)).rejects.toThrow(refusal);
    await expect(files.compare(path, '')).rejects.toThrow(refusal);
    await expect(files.create(`${path}2`, false)).rejects.toThrow(refusal);
    await expect(files.rename(path, 'b.txt')).rejects.toThrow(refusal);
    await expect(files.rename('a.txt', `${path}2`)).rejects.toThrow(refusal);
  }
  await expect(files.save({ path: 'dangling', text: 'x', version: null })).rejects.toThrow('outside');
  await expect(files.list('out')).rejects.toThrow('outside');
  expect(() => files.locateMovable('nest')).toThrow('holds Sluice’s home');
  expect(() => files.locateMovable('.')).toThrow('workspace itself');
  expect(await files.find('settings')).toEqual([]);
  expect(snapshot(root)).toEqual(before);
});

test('the scratch folder, though in the home, is open', async () => {
  const home = tempFolder({ 'workspace/~/a.txt': 'a' });
  expect((await new UserFiles(join(home, 'workspace'), home).read('~/a.txt')).body).toMatchObject({
    text: 'a',
  });
});

test('a save keeps the mode and both kinds of link', async () => {
  const { project, files } = open({ 'run.sh': 'old\n', soft: { link: 'run.sh' } });
  chmodSync(join(project, 'run.sh'), 0o755);
  linkSync(join(project, 'run.sh'), join(project, 'hard'));
  const { path, version } = await files.read('soft');
  expect(path).toBe('run.sh');
  const saved = await files.save({ path: 'soft', text: 'new\n', version });
  expect(await files.read('hard', saved)).toEqual({ path: 'hard', version: saved, body: undefined });
  expect(readFileSync(join(project, 'hard'), 'utf8')).toBe('new\n');
  expect(statSync(join(project, 'run.sh')).mode & 0o777).toBe(0o755);
  expect(lstatSync(join(project, 'soft')).isSymbolicLink()).toBe(true);
});

test('a save writes nothing over a version that the editor has not seen', async () => {
  const { project, files } = open({ 'a.txt': 'one\n' });
  const { version } = await files.read('a.txt');
  writeFileSync(join(project, 'a.txt'), 'two\n');
  expect(await files.save({ path: 'a.txt', text: 'mine\n', version })).toBeNull();
  expect(await files.save({ path: 'a.txt', text: 'mine\n', version: null })).toBeNull();
  expect((await files.compare('a.txt', 'mine\n')).hunks[0]?.lines).toEqual(['-two', '+mine']);
});

test('creating and renaming replace nothing', async () => {
  const { files } = open({ 'a.txt': 'a', 'b.txt': 'b' });
  await expect(files.create('a.txt', false)).rejects.toThrow('already exists');
  await expect(files.rename('a.txt', 'b.txt')).rejects.toThrow('already exists');
  expect(await files.create('deep/er', true)).toBe('deep/er');
  await expect(files.rename('deep', 'deep/er/in')).rejects.toThrow('into itself');
  expect(await files.rename('a.txt', 'deep/a.txt')).toBe('deep/a.txt');
});

test('the file that was meant comes first, also among more matches than are scored', () => {
  const noise = Array.from({ length: 20_000 }, (_, index) => `t/o/t/al/${index}.ts`);
  const paths = [...noise, 'packages/shop/src/orders/total.ts', 'src/UserProfile.tsx'];
  expect(rankPaths(paths, 'total')[0]?.path).toBe('packages/shop/src/orders/total.ts');
  expect(rankPaths(paths, 'total orders')[0]?.path).toBe('packages/shop/src/orders/total.ts');
  expect(rankPaths(paths, 'usprof')).toEqual([
    { path: 'src/UserProfile.tsx', indexes: [4, 5, 8, 9, 10, 11] },
  ]);
});
