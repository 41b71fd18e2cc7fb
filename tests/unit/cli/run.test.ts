import { expect, test } from 'vitest';
import { setUpCli, setUpCliWithModel } from '#tests/support/cli.ts';

const chatIdIn = (stderr: string) => /Chat (\w+)/.exec(stderr)?.[1] ?? '';

test('streams the answer, and goes on past a call that nobody can approve', async () => {
  const cli = await setUpCliWithModel({
    files: { 'a.txt': 'old' },
    tools: { permissions: { read_file: 'full' } },
  });
  const seen = Promise.withResolvers<void>();
  const calls = [
    { tool: 'read_file', args: { path: 'a.txt' } },
    { tool: 'write_file', args: { path: 'a.txt', content: 'new' } },
  ];
  cli.model.reply({ text: 'Looking.', afterText: seen.promise, calls }, { text: ['All ', 'done.'] });
  const running = cli.start(['run', 'change it']);
  await expect.poll(() => running.seen.stdout).toBe('Looking.');
  seen.resolve();

  const { code, stdout, stderr } = await running.ended;
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'Looking.\nAll done.\n' });
  expect(stderr).toMatch(/^Chat \w+ .*\n\[ok\] Read a.txt.*\n\[refused\] .*\n.*nobody is here.*\n$/);
  expect(cli.read('a.txt')).toBe('old');
});

test('--json gives one object, whose chat can be continued', async () => {
  const cli = await setUpCliWithModel();
  cli.model.reply({ calls: [{ tool: 'datetime' }] }, { text: 'One.' }, { text: 'Two.' });
  const { value } = await cli.json(['run', '-'], { input: 'first' });
  expect(value).toMatchObject({ status: 'ok', output: 'One.', calls: [{ tool: 'datetime', status: 'ok' }] });
  expect((await cli.run(['run', 'second', '--chat', value.chatId, '--workspace', '..'])).code).toBe(2);
  expect((await cli.run(['run', 'second', '--chat', value.chatId])).stdout).toBe('Two.\n');
  const said = cli.model.requests[2].messages.filter(({ role }) => role === 'user');
  expect(said.map(({ content }) => content)).toEqual(['first', 'second']);
});

test('fails plainly without a model', async () => {
  expect(await setUpCli().json(['run', 'hi'])).toMatchObject({
    code: 1,
    value: { status: 'error', reason: expect.stringContaining('No model is chosen') },
  });
});

test('prints no escape sequence of the model’s', async () => {
  const cli = await setUpCliWithModel();
  cli.model.reply(
    { calls: [{ tool: 'grep', args: { pattern: '\x1b[2J\n[ok] x' } }] },
    { text: ['a\x1b', '[31m\x9b\rb'] },
  );
  const { stdout, stderr } = await cli.run(['run', 'hi']);
  expect(stdout).toBe('a\\u001b[31m\\u009b\\u000db\n');
  expect(stderr).toContain('\\u001b[2J\\n[ok] x');
});

test.each([
  ['Ctrl-C', 'SIGINT', true, 130],
  ['SIGTERM to the launcher alone', 'SIGTERM', false, 143],
  ['SIGKILL to the launcher alone', 'SIGKILL', false, null],
  ['SIGKILL', 'SIGKILL', true, null],
] as const)('after %s the turn is over, and the chat goes on', async (_, signal, group, code) => {
  const cli = await setUpCliWithModel();
  cli.model.reply({ calls: [{ tool: 'datetime' }] }, { text: 'Half', fault: 'hang' }, { text: 'Back.' });
  const running = cli.start(['run', 'first']);
  await expect.poll(() => running.seen.stdout).toBe('Half');
  if (group) running.killGroup(signal);
  else running.child.kill(signal);
  const ended = await running.ended;
  expect(ended.code).toBe(code);
  if (signal !== 'SIGKILL') expect(ended.stderr).toContain('Stopped.');

  expect(await cli.run(['run', 'go on', '--chat', chatIdIn(ended.stderr)])).toMatchObject({
    code: 0,
    stdout: 'Back.\n',
  });
  expect(cli.model.toolResults()).toHaveLength(1);
});

test('stops quietly when its reader has gone', async () => {
  const cli = await setUpCliWithModel();
  cli.model.reply({ text: 'Unread', fault: 'hang' });
  const running = cli.start(['run', 'hi']);
  running.child.stdout.destroy();
  expect(await running.ended).toMatchObject({ code: 141, stderr: expect.stringMatching(/^Chat .*\n$/) });
});
