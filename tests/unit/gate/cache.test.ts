import { renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CLOCK_GRAIN_MS } from '#main/workspace/unchanged.ts';
import { ALL_FULL, startTrusting } from '#tests/support/core.ts';

const files = {
  'src/a': 'token 1',
  'src/deep/b': 'token 2',
  'src/c.log': 'token 3',
  'spare/a': 'token 4',
  '.gitignore': '*.log',
};
const search = ['grep', { pattern: 'token', path: 'src' }];

/** Files that have just changed are never trusted, so each project must age first. */
async function settled(context, tools = {}) {
  const s = startTrusting(files, tools, context.onTestFinished);
  await setTimeout(CLOCK_GRAIN_MS + 100);
  const chatId = s.store.chats.create(s.workspace, 'chat', 'build');
  async function ask([tool, args], chat = { chatId }) {
    const { output } = await s.call(tool, args, chat);
    return { output, cached: s.store.activity.list({ limit: 1 })[0].outcome?.includes('cached') ?? false };
  }
  return { ...s, ask };
}

describe.concurrent('the cache', () => {
  test.for([search, ['list_directory', {}]])('reuses %s within a chat only', async (call, context) => {
    const s = await settled(context);
    const first = await s.ask(call);
    expect([first.cached, await s.ask(call)]).toEqual([false, { ...first, cached: true }]);
    expect((await s.ask(call, { chatId: s.store.chats.create(s.workspace, 'other', 'build') })).cached).toBe(
      false,
    );
  });

  test('can be turned off', async (context) => {
    const s = await settled(context, { cache: false });
    await s.ask(search);
    expect((await s.ask(search)).cached).toBe(false);
  });

  const keepingTimes = (path) => {
    const { atime, mtime } = statSync(path);
    writeFileSync(path, 'token 9');
    utimesSync(path, atime, mtime);
  };
  test.for([
    ['an edit that keeps size and time', (s) => keepingTimes(s.path('src/deep/b'))],
    ['a new file', (s) => writeFileSync(s.path('src/deep/new'), 'token')],
    ['a deleted file', (s) => rmSync(s.path('src/deep/b'))],
    ['an ignore file further up', (s) => rmSync(s.path('.gitignore'))],
    [
      'a swapped folder',
      (s) =>
        [
          ['src', 'old'],
          ['spare', 'src'],
        ].forEach(([from, to]) => renameSync(s.path(from), s.path(to))),
    ],
    ['the model’s own write', (s) => s.call('write_file', { path: 'src/a', content: 'token 0' })],
    [
      'a new deny rule',
      (s) => s.setTools({ permissions: ALL_FULL, rules: [{ action: 'deny', path: 'deep' }] }),
    ],
    ['turning the tool Off', (s) => s.setTools({ permissions: { grep: 'off' } })],
  ])('is not stale after %s', async ([, change], context) => {
    const s = await settled(context);
    const first = await s.ask(search);
    await change(s);
    const second = await s.ask(search);
    expect(second.cached).toBe(false);
    expect(second.output).not.toBe(first.output);
  });
});
