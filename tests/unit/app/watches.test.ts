import { mkdirSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FolderWatches, MAX_WATCHES } from '#main/app/files/watches.ts';
import { tempFolder } from '#tests/support/folders.ts';

// Really using up the system's watches would starve every other program.
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, watch: vi.fn(fs.watch) };
});

function start(...names: string[]) {
  const root = tempFolder(Object.fromEntries(names.map((name) => [`${name}/`, ''])));
  const reported: string[] = [];
  const watches = new FolderWatches((folders) => reported.push(...folders));
  onTestFinished(() => void watches.set([]));
  const set = (...wanted: string[]) => watches.set(wanted.map((name) => [name, join(root, name)]));
  const touch = (path: string) => writeFileSync(join(root, path), 'x');
  async function next(folder: string) {
    await expect.poll(() => reported).toContain(folder);
    return reported.splice(0);
  }
  return { root, set, touch, next };
}

test('only the folders that are asked for are watched', async () => {
  const { set, touch, next } = start('a/deep', 'b');
  set('a', 'b');
  expect(set('a')).toBe(true);
  for (const path of ['b/file', 'a/deep/file', 'a/file']) touch(path);
  expect(await next('a')).toEqual(['a']);
});

test('a folder that is made anew is watched again', async () => {
  const { root, set, touch, next } = start('a');
  set('.', 'a');
  rmSync(join(root, 'a'), { recursive: true });
  await next('.');
  mkdirSync(join(root, 'a'));
  await next('a');
  touch('a/file');
  expect(await next('a')).toEqual(['a']);
});

test('a change to an ignore file concerns the folders below', async () => {
  const { set, touch, next } = start('a');
  set('.', 'a');
  touch('.gitignore');
  expect(await next('.')).toContain('a');
});

test('watches are capped', () => {
  const names = Array.from({ length: MAX_WATCHES + 50 }, (_, index) => `f${index}`);
  vi.mocked(watch).mockClear();
  expect(start(...names).set(...names)).toBe(false);
  expect(watch).toHaveBeenCalledTimes(MAX_WATCHES);
});

test('when the system has no watch left, the rest go on and the folder is tried again', async () => {
  const { set, touch, next } = start('a', 'b');
  vi.mocked(watch).mockImplementationOnce(() => {
    throw Object.assign(new Error('no space'), { code: 'ENOSPC' });
  });
  expect(set('a', 'b')).toBe(false);
  touch('b/file');
  await next('b');
  touch('a/file');
  expect(await next('a')).toEqual(['a']);
});
