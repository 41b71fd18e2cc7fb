import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ALL_FULL, startCore, startTrusting } from '#tests/support/core.ts';
import { snapshot } from '#tests/support/folders.ts';

const files = { 'src/a.ts': 'a', 'src/deep/b.ts': 'bb', 'src/exit': { link: '../../out' }, 'other/c': 'c' };
const outside = { 'out/private.txt': 'OUTSIDE' };
const start = (more = {}, tools = {}) =>
  startCore({
    files: { ...files, ...more },
    outside,
    tools: { permissions: ALL_FULL, ...tools },
    attended: false,
  });

test('a copy and a move keep the tree, with links as links', async () => {
  const s = start();
  const original = snapshot(s.path('src'));
  expect((await s.call('copy_path', { from: 'src', to: 'new/copy' })).output).toContain('3 files');
  await s.call('move_path', { from: 'src', to: 'new/moved' });
  expect([snapshot(s.path('new/copy')), snapshot(s.path('new/moved')), existsSync(s.path('src'))]).toEqual([
    original,
    original,
    false,
  ]);
});

test.each(['src', 'src/exit', 'src/exit/'])('deleting %s removes a link and not its target', async (path) => {
  const s = start();
  expect((await s.call('delete_path', { path, recursive: true })).status).toBe('ok');
  expect([existsSync(s.path('src/exit')), readFileSync(join(s.root, 'out/private.txt'), 'utf8')]).toEqual([
    false,
    'OUTSIDE',
  ]);
});

test.each([
  ['delete_path', { path: '.', recursive: true }, 'refused', 'workspace itself'],
  ['delete_path', { path: 'src/..', recursive: true }, 'refused', 'workspace itself'],
  ['move_path', { from: '.', to: 'inner' }, 'refused', 'workspace itself'],
  ['delete_path', { path: 'src/exit/private.txt' }, 'refused', 'outside'],
  ['copy_path', { from: 'src/exit', to: 'in' }, 'refused', 'outside'],
  ['move_path', { from: 'other/c', to: 'src/exit/c' }, 'refused', 'outside'],
  ['make_directory', { path: 'src/exit/new' }, 'refused', 'outside'],
  ['copy_path', { from: 'config/.env', to: 'plain' }, 'refused', 'secrets'],
  ['copy_path', { from: 'config', to: 'plain' }, 'refused', 'config/.env may hold secrets'],
  ['move_path', { from: 'config', to: 'plain' }, 'refused', 'config/.env may hold secrets'],
  ['move_path', { from: 'editor', to: '.vscode' }, 'refused', 'tasks.json can make code run later'],
  ['delete_path', { path: 'vendor', recursive: true }, 'refused', 'vendor/.git can make code run later,'],
  ['delete_path', { path: 'kept', recursive: true }, 'refused', 'deny rule'],
  ['move_path', { from: 'kept', to: 'free' }, 'refused', 'deny rule'],
  ['delete_path', { path: 'src' }, 'error', 'recursive'],
  ['delete_path', { path: 'gone' }, 'error', 'does not exist'],
  ['move_path', { from: 'src/a.ts', to: 'other/c' }, 'error', 'already exists'],
  ['copy_path', { from: 'src/a.ts', to: 'other' }, 'error', 'whole new path'],
  ['copy_path', { from: 'src', to: 'src/deep/again' }, 'error', 'is inside'],
  ['make_directory', { path: 'other/c' }, 'error', 'is a file'],
  [
    'artifact_write',
    { kind: 'out', path: '../../../../settings.json', content: '' },
    'refused',
    'stays inside',
  ],
])('%s %j is %s: %s', async (tool, args, status, cause) => {
  const more = {
    'config/.env': 'KEY',
    'editor/tasks.json': '{}',
    'vendor/.git/objects/a': '',
    'kept/data.db': '',
  };
  const s = start(more, { rules: [{ action: 'deny', path: 'kept/*.db' }] });
  const before = snapshot(s.workspace);
  expect(await s.call(tool, args)).toMatchObject({ status, reason: expect.stringContaining(cause) });
  expect(snapshot(s.workspace)).toEqual(before);
});

test('a delete shows what it would remove, and asks again when that changes', async () => {
  const s = startCore({ files });
  const call = s.call('delete_path', { path: 'src', recursive: true });
  const first = await s.nextApproval();
  expect(first.prompt.preview.text).toMatch(/^Delete 3 files, 3 bytes:\n[^]*src\/deep\/b.ts/);
  writeFileSync(s.path('src/deep/mine.ts'), '');
  await first.answer({ choice: 'once' });
  const second = await s.nextApproval();
  expect(second.prompt.preview.text).toContain('mine.ts');
  await second.answer({ choice: 'cancel' });
  await call;
  expect(existsSync(s.path('src/deep/mine.ts'))).toBe(true);
});

test('"always" for a folder with protected files in it covers the same call next time', async () => {
  const s = startCore({ files: { 'config/.env': 'KEY', 'config/a': '' } });
  const args = { from: 'config', to: 'copy' };
  const call = s.call('copy_path', args);
  const { prompt, answer } = await s.nextApproval();
  await answer({ choice: 'always', scope: prompt.grants[0].scope });
  expect((await call).status).toBe('ok');
  await s.undo.apply(s.workspace, {
    selection: { path: s.path('copy/.env') },
    direction: 'undo',
    onConflict: 'stop',
  });
  await s.undo.apply(s.workspace, {
    selection: { turnId: s.store.changes.latestTurn(s.workspace, 'undo') },
    direction: 'undo',
    onConflict: 'stop',
  });
  expect((await s.call('copy_path', args)).status).toBe('ok');
});

test('an artifact goes to the chat’s own folder, which it can read back and another chat cannot', async () => {
  const s = startTrusting();
  const [chat, other] = [1, 2].map(() => ({
    chatId: s.store.chats.create(s.workspace, 'chat', 'plan'),
    mode: () => 'plan',
  }));
  const path = join(s.home, 'workspace/runs', chat.chatId, 'out/report.md');
  expect(
    (await s.call('artifact_write', { kind: 'out', path: 'report.md', content: 'done' }, chat)).output,
  ).toContain(path);
  expect((await s.call('read_file', { path }, chat)).output).toBe('done');
  expect((await s.call('read_file', { path }, other)).status).toBe('refused');
});
