import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUpCli, setUpCliWithModel } from '#tests/support/cli.ts';

const options = {
  files: { 'a.txt': 'old\n', 'b.txt': 'old\n' },
  tools: { permissions: { write_file: 'full' } },
};

/** After a turn that wrote both files and, with `conflict`, an edit of the user's own. */
async function afterTurn({ conflict = false } = {}) {
  const cli = await setUpCliWithModel(options);
  const calls = ['a.txt', 'b.txt'].map((path) => ({ tool: 'write_file', args: { path, content: 'new\n' } }));
  cli.model.reply({ calls }, { text: 'Done.' });
  await cli.run(['run', 'go']);
  if (conflict) writeFileSync(join(cli.workspace, 'a.txt'), 'mine\n');
  return { ...cli, contents: () => cli.read('a.txt') + cli.read('b.txt') };
}

test('takes back a lone call, then the turn before it, and redoes', async () => {
  const cli = await afterTurn();
  await cli.run(['tools', 'call', 'write_file', '--args', '{"path":"a.txt","content":"lone\\n"}']);
  expect(await cli.run(['undo'])).toMatchObject({
    code: 0,
    stdout: 'Undid the changes to 1 path:\n  a.txt\n',
  });
  expect(cli.contents()).toBe('new\nnew\n');
  expect((await cli.json(['undo'])).value).toMatchObject({
    status: 'ok',
    restored: ['a.txt', 'b.txt'],
    conflicts: [],
  });
  expect(cli.contents()).toBe('old\nold\n');
  expect(await cli.run(['undo'])).toMatchObject({ code: 0, stdout: 'There is nothing to undo.\n' });
  await cli.run(['undo', '--redo']);
  expect(cli.contents()).toBe('new\nnew\n');
});

test('keeps to a file, a call and its own workspace', async () => {
  const cli = await afterTurn();
  expect((await cli.json(['undo', '--workspace', '..'])).value.restored).toEqual([]);
  await cli.run(['undo', '--file', './b.txt']);
  expect(cli.contents()).toBe('new\nold\n');
  const [{ id }] = (await cli.json(['log', '--search', 'a.txt'])).value;
  await cli.run(['undo', '--call', id]);
  expect(cli.contents()).toBe('old\nold\n');
});

test('with no terminal, a conflict changes nothing until a flag settles it', async () => {
  const cli = await afterTurn({ conflict: true });
  expect(await cli.run(['undo'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('a.txt has changed since'),
  });
  expect(await cli.json(['undo'])).toMatchObject({
    code: 3,
    value: { status: 'refused', conflicts: [{ shown: 'a.txt' }] },
  });
  expect(cli.contents()).toBe('mine\nnew\n');
  expect((await cli.run(['undo', '--keep'])).code).toBe(0);
  expect(cli.contents()).toBe('mine\nold\n');
  expect((await cli.run(['undo', '--overwrite'])).code).toBe(0);
  expect(cli.contents()).toBe('old\nold\n');
});

test.runIf(process.platform === 'linux')('on a terminal, a conflict shows its diff and asks', async () => {
  const cli = await afterTurn({ conflict: true });
  for (const [key, code, contents] of [
    ['3', 3, 'mine\nnew\n'],
    ['1', 0, 'mine\nold\n'],
    ['2', 0, 'old\nold\n'],
  ]) {
    const terminal = cli.terminal(['undo']);
    await terminal.sees('-mine');
    await terminal.sees('Press 1, 2 or 3');
    terminal.type(key);
    expect([(await terminal.ended).code, cli.contents()]).toEqual([code, contents]);
  }
});

test('wrong usage changes nothing', async () => {
  const cli = setUpCli(options);
  await cli.run(['tools', 'call', 'write_file', '--args', '{"path":"a.txt","content":"new"}']);
  for (const flags of [['--call', 'nope'], ['--file', 'b.txt'], ['--keep', '--overwrite'], ['a.txt']])
    expect(await cli.json(['undo', ...flags])).toMatchObject({ code: 2, value: { status: 'error' } });
  expect(cli.read('a.txt')).toBe('new');
});
