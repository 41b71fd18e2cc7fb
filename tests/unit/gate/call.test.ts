import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { createCore } from '#main/core.ts';
import { Gate } from '#main/gate/gate.ts';
import { presetsFor } from '#main/gate/presets.ts';
import { defineTool } from '#main/gate/tool.ts';
import { Turn } from '#main/gate/turn.ts';
import { ALL_FULL, startCore, startTrusting } from '#tests/support/core.ts';

const files = { 'a.txt': 'one\n', 'b.txt': 'two\n' };
const edit = { path: 'a.txt', old_text: 'one', new_text: '1' };
const newChat = (s) => ({ chatId: s.store.chats.create(s.workspace, 'chat', 'build') });

describe('asking', () => {
  test('shows the diff, changes nothing meanwhile, and asks again next time', async () => {
    const s = startCore({ files });
    const call = s.call('edit_file', edit);
    const { prompt, answer } = await s.nextApproval();
    expect(prompt).toMatchObject({
      reason: 'edit_file is on Ask',
      preview: { files: [{ hunks: [{ lines: ['-one', '+1'] }] }] },
    });
    expect(s.read('a.txt')).toBe('one\n');
    await answer({ choice: 'once' });
    expect((await call).status).toBe('ok');
    expect(s.read('a.txt')).toBe('1\n');
    expect(
      (await s.gate.explain({ tool: 'edit_file', args: JSON.stringify(edit) }, new Turn(s))).decision,
    ).toBe('ask');
  });

  test('a refusal carries the note and is recorded once', async () => {
    const s = startCore({ files });
    const call = s.call('edit_file', edit);
    await (await s.nextApproval()).answer({ choice: 'cancel', note: 'Use b.txt' });
    expect(await call).toMatchObject({ status: 'refused', output: expect.stringContaining('Use b.txt') });
    expect(s.store.activity.list({ limit: 9 })).toMatchObject([
      { status: 'refused', args: edit, decider: { by: 'user', answer: 'cancel' } },
    ]);
  });

  test.each([{ choice: 'once' }, { choice: 'always', scope: 'everywhere' }])(
    'a save made while waiting is not overwritten by %j',
    async (choice) => {
      const s = startCore({ files });
      const call = s.call('write_file', { path: 'a.txt', content: 'model\n' });
      const first = await s.nextApproval();
      writeFileSync(s.path('a.txt'), 'own\n');
      await first.answer(choice);
      const second = await s.nextApproval();
      expect(second.prompt).toMatchObject({
        replanned: true,
        preview: { files: [{ hunks: [{ lines: ['-own', '+model'] }] }] },
      });
      await first.answer({ choice: 'once' });
      await second.answer({ choice: 'cancel' });
      await call;
      expect(s.read('a.txt')).toBe('own\n');
    },
  );

  test('turning the tool Off in the file refuses the waiting call', async () => {
    const s = startCore({ files });
    await s.store.settings.watch();
    const call = s.call('edit_file', edit);
    await s.nextApproval();
    s.setTools({ permissions: { edit_file: 'off' } });
    expect((await call).status).toBe('refused');
    expect(s.waiting()).toEqual([]);
  });

  test('a yes does not outrun a rule that no watcher has reported', async () => {
    const s = startCore({ files });
    const call = s.call('edit_file', edit);
    const { answer } = await s.nextApproval();
    s.setTools({ rules: [{ action: 'deny', path: 'a.txt' }] });
    await answer({ choice: 'once' });
    expect((await call).status).toBe('refused');
  });

  test('with nobody there, names a rule that does allow the call', async () => {
    const s = startCore({ files, attended: false });
    const { status, reason } = await s.call('edit_file', edit);
    expect(status).toBe('refused');
    s.setTools({ rules: [JSON.parse(/\{.*\}/.exec(reason)[0])] });
    expect((await s.call('edit_file', edit)).status).toBe('ok');
  });

  test('an edit that cannot apply tells of the file only once the chat has been let into it', async () => {
    const s = startCore({ files, tools: { permissions: { read_file: 'full' } } });
    const [chat, guess] = [newChat(s), { ...edit, old_text: 'guess' }];
    const probe = s.call('edit_file', guess, chat);
    await (await s.nextApproval()).answer({ choice: 'cancel' });
    expect((await probe).output).not.toContain('not found');
    await s.call('read_file', { path: 'a.txt' }, chat);
    expect((await s.call('edit_file', guess, chat)).output).toContain('not found');
  });
});

describe('always', () => {
  test('sets Full, releases the calls that it covers, and can be taken back', async () => {
    const s = startCore({ files: { ...files, '.env': 'KEY=1' } });
    const calls = ['a.txt', 'b.txt', '.env'].map((path) => s.call('read_file', { path }));
    await expect.poll(() => s.waiting().length).toBe(3);
    const { grantId } = await s.waiting()[0].answer({ choice: 'always', scope: 'everywhere' });
    expect((await Promise.all(calls.slice(0, 2))).map(({ output }) => output)).toEqual(['one\n', 'two\n']);
    expect(s.savedTools().permissions).toEqual({ read_file: 'full' });

    const [secret] = s.waiting();
    expect(secret.prompt.grants).toMatchObject([{ scope: 'target', label: 'Always allow for .env' }]);
    await expect(secret.answer({ choice: 'always', scope: 'everywhere' })).rejects.toThrow('would not cover');
    await secret.answer({ choice: 'cancel' });
    await calls[2];
    await s.gate.permissions.revoke(grantId);
    expect(s.savedTools().permissions).toEqual({});
  });

  test.each([
    ['target', ['allow', 'ask', 'allow', 'ask']],
    ['chat', ['allow', 'allow', 'ask', 'ask']],
    ['workspace', ['allow', 'allow', 'allow', 'ask']],
    ['everywhere', ['allow', 'allow', 'allow', 'allow']],
  ])('for the scope %s reaches that far and no further', async (scope, expected) => {
    const s = startCore({ files, outside: { 'other/a.txt': '' } });
    const chat = newChat(s);
    const call = s.call('read_file', { path: 'a.txt' }, chat);
    await (await s.nextApproval()).answer({ choice: 'always', scope });
    await call;
    const explain = async (path, where) =>
      (
        await s.gate.explain(
          { tool: 'read_file', args: JSON.stringify({ path }) },
          new Turn({ workspace: s.workspace, ...where }),
        )
      ).decision;
    const elsewhere = { workspace: join(s.root, 'other') };
    expect([
      await explain('a.txt', chat),
      await explain('b.txt', chat),
      await explain('a.txt', newChat(s)),
      await explain('a.txt', elsewhere),
    ]).toEqual(expected);
  });

  test('trusts an outside folder once', async () => {
    const s = startCore({ outside: { 'lib/a': 'a', 'lib/deep/b': 'b' }, tools: { trust_mode: 'prompt' } });
    const call = s.call('read_file', { path: '../lib/a' });
    const { prompt, answer } = await s.nextApproval();
    await answer({ choice: 'always', scope: prompt.grants[0].scope });
    await call;
    expect(s.savedTools().trusted_dirs).toEqual([join(s.root, 'lib')]);
    expect((await s.call('read_file', { path: '../lib/deep/b' })).output).toBe('b');
  });
});

describe('results', () => {
  function gateWith(run, tools = {}) {
    const s = startTrusting({}, tools);
    const plan = () => ({ action: { verb: 'Try', past: 'Tried' }, effects: [] });
    const probe = defineTool({
      name: 'probe',
      category: 'Utility',
      description: '',
      level: 'full',
      longResult: true,
      schema: z.object({}),
      plan,
      run,
    });
    const gate = new Gate([probe], s);
    return (args = {}, turn = new Turn(s)) => gate.call('probe', JSON.stringify(args), turn);
  }
  const long = () => ({ output: `${'x'.repeat(3000)}\n`.repeat(100) });

  test('are capped even if the tool did not cap them', async () => {
    const { output } = await gateWith(long)();
    expect(output.length).toBeLessThanOrEqual(128_000);
    expect(output.split('\n')[0]).toHaveLength(2000);
    expect(output).toMatch(/full_result.*\]$/);
  });

  test('full_result and the setting lift the caps, but not the memory guard', async () => {
    expect((await gateWith(long)({ full_result: true })).output).toBe(long().output);
    expect((await gateWith(long, { limit_results: false })()).output).toBe(long().output);
    const { output } = await gateWith(() => ({ output: 'line\n'.repeat(2_000_000) }))({ full_result: true });
    expect(output.length).toBeLessThanOrEqual(8_000_000);
  });

  test('untrusted output cannot close its fence with one that it has seen', async () => {
    let page = 'first';
    const call = gateWith(() => ({ output: page, untrustedSource: 'a "page"' }));
    page = (await call()).output;
    const { output } = await call();
    const closing = output.split('\n').at(-1);
    expect(closing).toMatch(/^<\/untrusted-\w+>$/);
    expect(output.split(closing)).toHaveLength(2);
  });

  test('a tool that outlasts the timeout is stopped', async () => {
    const hang = (_, { signal }) =>
      new Promise((_resolve, reject) => signal.addEventListener('abort', reject));
    expect((await gateWith(hang, { executor: { timeout: 0.01 } })()).output).toContain(
      'tools.executor.timeout',
    );
  });

  test('a misspelt argument is an error, and null means absent', async () => {
    const s = startTrusting(files);
    const { output } = await s.call('write_file', { path: 'a.txt', content: 'x', apend: true });
    expect(output).toMatch(/write_file\(path, content, append\?\).*apend/);
    expect((await s.call('read_file', { path: 'a.txt', end_line: null })).output).toBe('one\n');
  });
});

test('while no good settings have been seen, nothing runs and the file is kept', async () => {
  const s = startCore();
  const broken = `{\n"tools": ${JSON.stringify({ permissions: ALL_FULL })},\n}`;
  writeFileSync(s.store.settings.path, broken);
  const restarted = createCore({ home: s.home });
  const { status, reason } = await restarted.gate.call(
    'write_file',
    '{"path":"new","content":""}',
    new Turn(s),
  );
  await restarted.close();
  expect([status, existsSync(s.path('new'))]).toEqual(['refused', false]);
  expect(reason).toContain('line 2');
  expect(readFileSync(s.store.settings.path, 'utf8')).toBe(broken);
});

test('presets change only file tools that are on', () => {
  const s = startCore();
  const [cautious, project] = presetsFor(s.gate.registry.all, {
    permissions: { grep: 'off', edit_file: 'full', datetime: 'ask' },
  });
  expect(cautious.changes).toContainEqual({ tool: 'edit_file', from: 'full', to: 'ask' });
  expect(project.changes).toContainEqual({ tool: 'write_file', from: 'ask', to: 'full' });
  expect(
    [...cautious.changes, ...project.changes].filter(({ tool }) => ['grep', 'datetime'].includes(tool)),
  ).toEqual([]);
});

test('a workspace that has been moved is named as gone, and not made anew', async () => {
  const s = startTrusting(files);
  renameSync(s.workspace, join(s.root, 'renamed'));
  for (const [tool, args] of [
    ['list_directory', {}],
    ['write_file', { path: 'new', content: '' }],
  ])
    expect((await s.call(tool, args)).output).toContain('has been moved or deleted');
  expect(existsSync(s.workspace)).toBe(false);
});

test('the calls of a reply ask in their order, however long their previews take', async () => {
  const s = startCore({ files });
  const calls = [
    ['edit_file', edit],
    ['read_file', { path: 'b.txt' }],
  ];
  const requests = calls.map(([tool, args]) => ({ id: tool, tool, args: JSON.stringify(args) }));
  const outcomes = s.gate.callAll(requests, new Turn(s));
  await expect.poll(() => s.waiting().map(({ prompt }) => prompt.tool)).toEqual(['edit_file', 'read_file']);
  for (const { answer } of s.waiting()) await answer({ choice: 'cancel' });
  await outcomes;
});
