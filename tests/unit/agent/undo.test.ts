import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  linkSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadMessages } from '#main/agent/history.ts';
import { Gate } from '#main/gate/gate.ts';
import { Turn } from '#main/gate/turn.ts';
import { builtInTools } from '#main/tools/index.ts';
import { blobPath } from '#main/workspace/checkpoints/blobs.ts';
import { Checkpoints } from '#main/workspace/checkpoints/checkpoints.ts';
import { startCore, startTrusting } from '#tests/support/core.ts';
import { snapshot, writeTree } from '#tests/support/folders.ts';

const lines = (length) => Array.from({ length }, (_, index) => `line ${index + 1}.\n`).join('');
const write = (path, content) => ['write_file', { path, content }];
const edit = (path, old_text, new_text) => ['edit_file', { path, old_text, new_text }];

function start(files = {}, tools = {}) {
  const s = startTrusting(files, tools);
  const apply =
    (direction) =>
    (selection, onConflict = 'stop') =>
      s.undo.apply(s.workspace, { selection, direction, onConflict });
  return {
    ...s,
    takeBack: apply('undo'),
    redo: apply('redo'),
    async turn(calls, options = {}) {
      const turn = new Turn({ workspace: s.workspace, ...options });
      for (const [tool, args] of calls) await s.gate.call(tool, JSON.stringify(args), turn);
      return { turnId: turn.origin.turnId };
    },
  };
}

test('any sequence of file tools is undone byte for byte, and redone', async () => {
  const s = start();
  const name = fc.constantFrom('a', 'b', 'dir', 'run', 'link', 'new');
  const path = fc.oneof(
    name,
    fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/')),
  );
  const call = fc.oneof(
    fc.tuple(
      fc.constant('write_file'),
      fc.record({ path, content: fc.constantFrom('x\n', 'é', ''), append: fc.boolean() }),
    ),
    path.map((at) => ['edit_file', { path: at, old_text: 'x', new_text: 'x\ny', replace_all: true }]),
    fc.tuple(fc.constantFrom('move_path', 'move_path', 'copy_path'), fc.record({ from: path, to: path })),
    path.map((at) => ['delete_path', { path: at, recursive: true }]),
    path.map((at) => ['make_directory', { path: at }]),
  );
  let changedRuns = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(call, { minLength: 1, maxLength: 12, size: 'max' }), async (calls) => {
      rmSync(s.workspace, { recursive: true });
      writeTree(s.workspace, {
        '.gitignore': 'dir',
        a: Buffer.from('x\r\n\x99', 'latin1'),
        run: 'x',
        link: { link: 'dir' },
        'dir/a': Buffer.from([0, 1, 2]),
        'dir/dir/': '',
        'dir/link': { link: 'nowhere' },
        'dir/b/run': 'x',
      });
      for (const [at, mode] of [
        ['run', 0o755],
        ['dir/a', 0o400],
        ['dir/b', 0o700],
      ])
        chmodSync(s.path(at), mode);
      const before = snapshot(s.workspace);
      const turn = await s.turn(calls);
      const after = snapshot(s.workspace);
      if ((await s.undo.files(s.workspace, turn)).length > 0) changedRuns += 1;
      for (const [go, expected] of [
        [s.takeBack, before],
        [s.redo, after],
        [s.takeBack, before],
      ]) {
        expect((await go(turn)).conflicts).toEqual([]);
        expect(snapshot(s.workspace)).toEqual(expected);
      }
    }),
    { seed: 13, numRuns: 200 },
  );
  expect(changedRuns).toBeGreaterThan(150);
});

test('a call, a file and a turn are undone apart, and the model is told', async () => {
  const s = start({ a: lines(20), b: 'b' });
  const chatId = s.store.chats.create(s.workspace, 'chat', 'build');
  const turn = await s.turn(
    [edit('a', 'line 1.', 'first'), edit('a', 'line 20.', 'last'), write('b', 'B'), write('c/d', 'D')],
    { chatId },
  );
  expect(
    (await s.undo.files(s.workspace, { chatId })).map(({ shown, change }) => `${change} ${shown}`),
  ).toEqual(['modify a', 'modify b', 'create c', 'create c/d']);
  expect(await s.undo.diff(s.workspace, { ...turn, path: s.path('a') })).toMatchObject({
    added: 2,
    removed: 2,
  });

  await s.takeBack({ callId: s.store.changes.summariesOf(chatId)[0].callId });
  expect(s.read('a')).toBe(lines(20).replace('line 20.', 'last'));
  await s.takeBack({ chatId, path: s.path('b') });
  expect([s.read('b'), s.read('c/d')]).toEqual(['b', 'D']);
  expect((await s.takeBack(turn)).restored).toEqual(['a', 'c', 'c/d']);
  expect(s.read('a')).toBe(lines(20));
  expect(loadMessages(s.store, chatId).at(-1).text).toContain('undid your changes to "a", "c", "c/d"');
  expect(s.store.changes.latestTurn(s.workspace, 'undo')).toBeUndefined();
});

describe('what the user did afterwards', () => {
  test('stays, when it is elsewhere in the file', async () => {
    const s = start({ a: lines(20) });
    const turn = await s.turn([edit('a', 'line 1.', 'model')]);
    appendFileSync(s.path('a'), 'mine\n');
    chmodSync(s.path('a'), 0o700);
    await s.takeBack(turn);
    expect([s.read('a'), statSync(s.path('a')).mode & 0o777]).toEqual([`${lines(20)}mine\n`, 0o700]);
  });

  test('is a conflict that changes nothing, and even an overwrite can be taken back', async () => {
    const s = start({ a: 'old\n' });
    const turn = await s.turn([write('a', 'model\n'), write('b', 'model\n')]);
    writeFileSync(s.path('a'), 'mine\n');
    const before = snapshot(s.workspace);
    expect(await s.takeBack(turn)).toMatchObject({
      restored: [],
      conflicts: [{ shown: 'a', diff: { hunks: [{ lines: ['-mine', '+old'] }] } }],
    });
    expect(snapshot(s.workspace)).toEqual(before);

    expect((await s.takeBack(turn, 'skip')).restored).toEqual(['b']);
    await s.takeBack(turn, 'overwrite');
    expect(s.read('a')).toBe('old\n');
    await s.redo(turn);
    expect(snapshot(s.workspace)).toEqual(before);
  });

  test('keeps a folder that the model made and the user filled', async () => {
    const s = start();
    const turn = await s.turn([write('new/deep/model', '')]);
    writeFileSync(s.path('new/mine'), 'mine');
    expect((await s.takeBack(turn)).conflicts).toEqual([]);
    expect(Object.keys(snapshot(s.workspace))).toEqual(['new', 'new/mine']);
  });

  test('is never followed out of the workspace', async () => {
    const s = start({ 'dir/a': 'old' });
    const turn = await s.turn([write('dir/a', 'model'), write('dir/b', 'model')]);
    renameSync(s.path('dir'), join(s.root, 'moved'));
    symlinkSync('../moved', s.path('dir'));
    const before = snapshot(join(s.root, 'moved'));
    expect((await s.takeBack(turn, 'overwrite')).conflicts).toMatchObject([
      { shown: 'dir/a', overwritable: false },
    ]);
    expect(snapshot(join(s.root, 'moved'))).toEqual(before);
  });
});

test('hard links survive an undone edit and an undone move', async () => {
  const s = start({ a: 'old' }, { rules: [{ action: 'allow', path: 'a' }] });
  linkSync(s.path('a'), s.path('twin'));
  await s.takeBack(await s.turn([write('a', 'new')]));
  await s.takeBack(await s.turn([['move_path', { from: 'a', to: 'b' }]]));
  expect([s.read('twin'), statSync(s.path('a')).ino]).toEqual(['old', statSync(s.path('twin')).ino]);
});

test('no repository is touched, nested or not', async () => {
  const s = start({ a: 'old', 'nested/b': 'old' });
  for (const cwd of [s.workspace, s.path('nested')]) execFileSync('git', ['init', '-q'], { cwd });
  const before = snapshot(s.workspace);
  const turn = await s.turn([write('a', 'new'), write('nested/b', 'new')]);
  expect({ ...snapshot(s.workspace), a: before.a, 'nested/b': before['nested/b'] }).toEqual(before);
  await s.takeBack(turn);
  expect(snapshot(s.workspace)).toEqual(before);
});

test('a damaged copy is reported, and the file left', async () => {
  const s = start({ a: 'old' });
  const turn = await s.turn([write('a', 'new')]);
  rmSync(s.checkpoints.store, { recursive: true });
  expect((await s.takeBack(turn, 'overwrite')).conflicts[0].reason).toContain('missing or damaged');
  expect(s.read('a')).toBe('new');
});

test('a change does not happen if its checkpoint cannot be made', async () => {
  const s = start({ a: 'old' });
  writeFileSync(s.checkpoints.store, 'in the way');
  expect((await s.call('write_file', { path: 'a', content: 'new' })).output).toContain('checkpoint');
  expect(s.read('a')).toBe('old');
});

test('a copy that fails leaves nothing of itself in the store', async () => {
  const s = start({ a: 'old' });
  const blob = blobPath(s.checkpoints.store, hash('sha256', 'old'));
  writeTree(blob, { 'in the way': '' });
  expect((await s.call('write_file', { path: 'a', content: 'new' })).status).toBe('error');
  expect(readdirSync(dirname(blob))).toHaveLength(1);
});

test('the strip says beforehand what cannot be undone', async () => {
  const s = startCore({ files: { 'data/huge': '', 'src/a': 'a' } });
  truncateSync(s.path('data/huge'), 65 * 2 ** 20);
  for (const [path, undo] of [
    ['data', 'cannot-be-undone'],
    ['src', 'can-be-undone'],
  ]) {
    const call = s.call('delete_path', { path, recursive: true });
    const { prompt, answer } = await s.nextApproval();
    expect(prompt.undo).toBe(undo);
    await answer({ choice: 'once' });
    await call;
    expect(existsSync(s.path(path))).toBe(false);
  }
});

test('the store is pruned from its oldest end', async () => {
  const s = start();
  const checkpoints = new Checkpoints(s.home, s.store.changes, { bytes: 100_000, days: 30, graceMs: -1000 });
  const gate = new Gate(builtInTools, { ...s, checkpoints });
  const turns = Array.from({ length: 30 }, () => new Turn(s));
  for (const [index, turn] of turns.entries()) {
    await gate.call('write_file', JSON.stringify({ path: 'a', content: `${index}`.padEnd(10_000) }), turn);
  }
  const blobs = readdirSync(checkpoints.store, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(blobs.length).toBeLessThan(10);
  expect(await s.undo.files(s.workspace, turns[0].origin)).toEqual([]);
  await s.takeBack(turns.at(-1).origin);
  expect(s.read('a').trim()).toBe('28');
});

test('a change of more paths than one page is listed and undone whole', async () => {
  const s = start(Object.fromEntries(Array.from({ length: 1200 }, (_, index) => [`many/${index}`, ''])));
  const before = snapshot(s.workspace);
  const turn = await s.turn([['delete_path', { path: 'many', recursive: true }]]);
  expect(await s.undo.files(s.workspace, turn)).toHaveLength(1201);
  await s.takeBack(turn);
  expect(snapshot(s.workspace)).toEqual(before);
  expect(s.store.changes.latestTurn(s.workspace, 'undo')).toBeUndefined();
});

test('a change with no saved copy, once left, does not bar the way to earlier turns', async () => {
  const s = start({ a: 'old' });
  const first = await s.turn([write('a', 'new')]);
  const second = await s.turn([write('b', 'new')]);
  const [{ callId, path, after }] = await s.store.changes.select(s.workspace, second);
  await s.store.changes.save(callId, [{ path, before: { type: 'unknown' }, after }]);
  for (const [onConflict, latest] of [
    ['stop', second],
    ['skip', first],
  ]) {
    expect((await s.takeBack(second, onConflict)).conflicts).toMatchObject([{ reason: 'has no saved copy' }]);
    expect(s.store.changes.latestTurn(s.workspace, 'undo')).toBe(latest.turnId);
  }
  expect(s.read('b')).toBe('new');
});

describe.skipIf(!process.geteuid?.())('for a user whom modes bind', () => {
  test('a copy of a read-only folder is undone', async () => {
    const s = start({ 'from/a': 'a' });
    chmodSync(s.path('from'), 0o555);
    await s.takeBack(await s.turn([['copy_path', { from: 'from', to: 'to' }]]));
    chmodSync(s.path('from'), 0o755);
    expect(readdirSync(s.workspace)).toEqual(['from']);
  });

  test('the strip says that deleting an unreadable file cannot be undone', async () => {
    const s = startCore({ files: { a: 'a' } });
    chmodSync(s.path('a'), 0);
    const call = s.call('delete_path', { path: 'a' });
    const { prompt, answer } = await s.nextApproval();
    await answer({ choice: 'cancel' });
    await call;
    expect(prompt.undo).toBe('cannot-be-undone');
  });
});
