import { expect, test } from 'vitest';
import { createFeed } from '#renderer/activity/feed.ts';
import { startCore } from '#tests/support/core.ts';

function setUp() {
  const { store, workspace } = startCore();
  let count = 0;
  const open = (args = '{}', tool = 'grep') => {
    const call = { id: `call${++count}`, tool, action: { verb: 'Do', past: 'Did' }, status: 'running' };
    store.records.open(call, args, { workspace, turnId: 'turn' });
    return () => store.records.update({ ...call, status: 'ok' }, [], { output: '' });
  };
  const add = (length, tool) => store.db.transaction(() => Array.from({ length }, () => open('{}', tool)()));
  const feedOf = (filter) => createFeed(async (range) => store.activity.page(filter, range)).getState;
  return { activity: store.activity, open, add, feedOf };
}

test('search takes words as plain text in any case, and sees values, not JSON', () => {
  const { activity, open } = setUp();
  open(JSON.stringify({ content: '100% "sure" C:\\dir a_b [x] a*b why?' }));
  open('{"content": "\\u00c9COLE 日本 😀"}');
  open('{broken');
  const found = (search) => activity.list({ search, limit: 9 }).map(({ id }) => id);
  for (const search of ['%', '_', '"SURE"', 'c:\\dir', '[x]', '*', '?', 'why 100'])
    expect(found(search), search).toEqual(['call1']);
  for (const search of ['école', '日', '😀']) expect(found(search), search).toEqual(['call2']);
  expect(found('{broken')).toEqual(['call3']);
  for (const search of ['content', 'verb', 'a?b', "' OR 1 --", 'sure école'])
    expect(found(search), search).toEqual([]);
});

test('pages and exports give every match once, across stretches with none', async () => {
  const { activity, add, feedOf } = setUp();
  add(250, 'rare');
  add(20_000);
  add(200, 'rare');
  const feed = feedOf({ tool: 'rare' });
  do await feed().more();
  while (feed().next);
  const expected = activity.list({ tool: 'rare', limit: 999 });
  expect(expected).toHaveLength(450);
  expect(feed().rows.map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
  expect([...activity.all({ tool: 'rare' })].flat()).toEqual(expected);
});

test('a refresh takes in new calls, and earlier ones that match only now that they have ended', async () => {
  const { activity, open, add, feedOf } = setUp();
  add(1);
  const finish = open();
  add(1);
  const [done, underWay] = [feedOf({ status: 'ok' }), feedOf({ status: 'unfinished' })];
  await Promise.all([done().more(), underWay().more()]);
  expect([done().rows.length, underWay().rows.length]).toEqual([2, 1]);

  const version = activity.version();
  finish();
  add(450);
  expect(activity.version()).not.toBe(version);
  await Promise.all([done().refresh(), underWay().refresh()]);
  expect(done().rows.map(({ seq }) => seq)).toEqual(Array.from({ length: 453 }, (_, index) => 453 - index));
  expect(underWay().rows).toEqual([]);
});
