import { describe, expect, test } from 'vitest';
import { setUpCli, setUpCliWithModel } from '#tests/support/cli.ts';

const KEYS = 'Press 1, 2 or 3';
const files = { 'a.txt': 'old\n', 'b.txt': 'old\n' };
const write = (path: string, content = 'new\n') => ({ tool: 'write_file', args: { path, content } });

describe.runIf(process.platform === 'linux')('on a terminal', () => {
  test('shows the diff; 1 allows once, 3 cancels, and 2 allows from then on', async () => {
    const cli = await setUpCliWithModel({ files });
    const steps = [write('a.txt'), write('b.txt'), write('c.txt'), write('d.txt')];
    cli.model.reply(...steps.map((call) => ({ calls: [call] })), { text: 'Done.' });
    const terminal = cli.terminal(['run', 'go']);
    await terminal.sees('-old');
    await terminal.sees('+new');
    for (const key of '132') {
      await terminal.sees(KEYS);
      terminal.type(key);
    }
    expect((await terminal.ended).code).toBe(0);
    expect(['a', 'b', 'c', 'd'].map((name) => cli.read(`${name}.txt`))).toEqual([
      'new\n',
      'old\n',
      'new\n',
      'new\n',
    ]);
    expect(cli.saved().tools.permissions).toEqual({ write_file: 'full' });
  });

  test('d shows what a command would do, and then asks again', async () => {
    const cli = setUpCli({ files });
    const args = JSON.stringify({ command: 'echo new > a.txt; rm b.txt; expr 40 + 2' });
    const terminal = cli.terminal(['tools', 'call', 'execute_command', '--args', args]);
    await terminal.sees('Press d, 1');
    terminal.type('d');
    for (const text of ['| 42', '+new', 'delete b.txt', 'exit 0, would change 2 files', 'Press d, 1'])
      await terminal.sees(text);
    terminal.type('3');
    await terminal.ended;
    expect([cli.read('a.txt'), cli.read('b.txt')]).toEqual(['old\n', 'old\n']);
  });

  test('keys typed ahead, or pasted, answer nothing', async () => {
    const cli = await setUpCliWithModel({ files });
    const typed = Promise.withResolvers<void>();
    cli.model.reply({ before: typed.promise, calls: [write('a.txt')] }, { text: 'Done.' });
    const terminal = cli.terminal(['run', 'go']);
    await terminal.sees('Chat ');
    terminal.type('1');
    await terminal.sees('\n1');
    typed.resolve();
    await terminal.sees(KEYS);
    terminal.type('1 2 1');
    await terminal.sees(KEYS);
    terminal.type('3');
    await terminal.ended;
    expect(cli.read('a.txt')).toBe('old\n');
  });

  test('asks one thing at a time, and withdraws what a change of settings has settled', async () => {
    const cli = await setUpCliWithModel({ files });
    cli.model.reply({ calls: [write('a.txt'), write('b.txt')] }, { text: 'Done.' });
    const terminal = cli.terminal(['run', 'go']);
    await terminal.sees(KEYS);
    await cli.run(['config', 'set', 'tools.permissions.write_file', 'off']);
    await terminal.sees('no longer needs an answer');
    expect((await terminal.ended).code).toBe(0);
    expect(terminal.screen().match(/Allow once/g)).toHaveLength(1);
    expect([cli.read('a.txt'), cli.read('b.txt')]).toEqual(['old\n', 'old\n']);
  });

  test('takes an option’s number, free text or nothing as the answer to a question', async () => {
    const cli = await setUpCliWithModel();
    const calls = [{ tool: 'ask_user', args: { question: 'Which?', options: ['Red', 'Blue'] } }];
    cli.model.reply({ calls }, { calls }, { calls }, { text: 'Done.' });
    const terminal = cli.terminal(['run', 'go']);
    for (const keys of ['2\r', 'Green\r', '\x04']) {
      await terminal.sees('Which?');
      await terminal.sees('Your answer');
      terminal.type(keys);
    }
    await terminal.ended;
    expect(cli.model.toolResults()).toEqual(
      ['Blue', 'Green', 'no answer'].map((text) => expect.stringContaining(text)),
    );
  });

  test('Ctrl-C at a prompt stops the turn', async () => {
    const cli = await setUpCliWithModel({ files });
    cli.model.reply({ calls: [write('a.txt', '\x1b]0;title\x07\n')] });
    const terminal = cli.terminal(['run', 'go']);
    await terminal.sees('+\\u001b]0;title\\u0007');
    await terminal.sees(KEYS);
    terminal.type('\x03');
    expect((await terminal.ended).code).toBe(130);
    expect((await cli.json(['log'])).value).toMatchObject([{ status: 'cancelled' }]);
  });

  test('`tools call` asks too, and shows a file’s escape sequences as text', async () => {
    const cli = setUpCli({ files: { 'a.txt': 'a\x1b[31mb' } });
    const terminal = cli.terminal(['tools', 'call', 'read_file', '--args', '{"path":"a.txt"}']);
    await terminal.sees(KEYS);
    terminal.type('1');
    await terminal.sees('a\\u001b[31mb');
    expect((await terminal.ended).code).toBe(0);
  });
});
