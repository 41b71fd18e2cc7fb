import { writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createCore } from '#main/core.ts';
import { ALL_FULL, startCore } from '#tests/support/core.ts';
import { startModelServer } from '#tests/support/model-server.ts';

async function startChat(options: Parameters<typeof startCore>[0] = {}) {
  const model = await startModelServer();
  onTestFinished(() => model.close());
  const settings = { providers: { test: { base_url: model.url } }, model: 'test/scripted' };
  const core = startCore({ ...options, settings });
  const send = (text, more = {}) => core.chats.send({ workspace: core.workspace, text, ...more });
  return { ...core, model, send };
}

const full = { permissions: ALL_FULL };
const edit = (old_text, new_text) => ({ tool: 'edit_file', args: { path: 'a.txt', old_text, new_text } });

describe('a turn', () => {
  test('searches, reads, asks before an edit and changes the file', async () => {
    const s = await startChat({
      files: { 'a.txt': 'one\ntwo\n' },
      tools: { permissions: { grep: 'full', read_file: 'full' } },
    });
    s.model.reply(
      {
        reasoning: 'Look first.',
        calls: [
          { tool: 'grep', args: { pattern: 'two' } },
          { tool: 'read_file', args: { path: 'a.txt' } },
        ],
      },
      { calls: [edit('two', '2')] },
      { text: ['All ', 'done.'], usage: { input: 100, output: 7 } },
    );
    const { chat, ended } = s.send('Use a digit');
    await (await s.nextApproval()).answer({ choice: 'once' });

    expect(await ended).toBeUndefined();
    expect(s.read('a.txt')).toBe('one\n2\n');
    expect(s.model.toolResults()).toEqual(['a.txt:2:two', 'one\ntwo\n', 'Changed a.txt (+1 -1 lines).']);
    expect(s.chats.entries(chat.id)).toMatchObject([
      { kind: 'user', text: 'Use a digit' },
      { kind: 'reply', reasoning: 'Look first.' },
      { tool: 'grep', status: 'ok', decider: { label: 'Full' } },
      { tool: 'read_file', status: 'ok' },
      { kind: 'reply' },
      { tool: 'edit_file', outcome: '+1 −1', decider: { label: 'allowed once' } },
      { kind: 'reply', text: 'All done.' },
    ]);
    expect(s.chats.get(chat.id)).toMatchObject({
      running: false,
      usage: { inputTokens: 120, contextTokens: 107 },
    });
  });

  test('applies edits to one file in order, and a later read sees them', async () => {
    const s = await startChat({ files: { 'a.txt': 'a' }, tools: full });
    s.model.reply(
      {
        calls: [
          edit('a', 'b'),
          edit('b', 'c'),
          edit('c', 'd'),
          { tool: 'read_file', args: { path: 'a.txt' } },
        ],
      },
      { text: 'ok' },
    );
    await s.send('go').ended;
    expect(s.model.toolResults().at(-1)).toBe('d');
  });

  test('hides an Off tool and refuses it when it is called anyway', async () => {
    const s = await startChat({ files: { 'a.txt': 'a' }, tools: { permissions: { edit_file: 'off' } } });
    s.model.reply({ calls: [edit('a', 'b')] }, { text: 'ok' });
    await s.send('go').ended;
    expect(s.model.offeredTools()).toContain('read_file');
    expect(s.model.offeredTools()).not.toContain('edit_file');
    expect(s.model.toolResults()[0]).toMatch(/^Refused: edit_file is Off/);
    expect(s.read('a.txt')).toBe('a');
  });

  test('survives broken arguments, unknown tools and reused ids, in this turn and the next', async () => {
    const s = await startChat({ tools: full });
    s.model.reply(
      { calls: [{ tool: 'read_file', args: '{', id: 'same' }] },
      {
        calls: [
          { tool: 'no.such tool', id: 'same' },
          { tool: 'datetime', id: '' },
        ],
      },
      { text: 'ok' },
      { text: 'again' },
    );
    const { chat, ended } = s.send('go');
    await ended;
    expect(await s.send('more', { chatId: chat.id }).ended).toBeUndefined();
    expect(s.model.toolResults()).toEqual([
      expect.stringContaining('not valid JSON'),
      expect.stringContaining('There is no tool called'),
      expect.stringContaining('UTC: '),
    ]);
  });

  test('passes a question to the user and the answer back', async () => {
    const s = await startChat();
    s.model.reply(
      { calls: [{ tool: 'ask_user', args: { question: 'Which?', options: ['A', 'B'] } }] },
      { text: 'ok' },
    );
    const { ended } = s.send('go');
    await expect.poll(() => s.questions.length).toBe(1);
    s.questions[0].reply('B');
    await ended;
    expect(s.model.toolResults()).toEqual(['The user answered: B']);
  });

  test('ends with a plain notice when the key is refused, and can be resumed', async () => {
    const s = await startChat();
    s.model.reply({ error: { status: 401, body: { error: { message: 'no' } } } }, { text: 'hello' });
    const { chat, ended } = s.send('go');
    expect(await ended).toMatchObject({ cause: 'error', text: expect.stringMatching(/key/i) });
    await s.chats.resume(chat.id).ended;
    expect(s.chats.entries(chat.id).at(-1)).toMatchObject({ text: 'hello' });
  });

  test('switching to Plan refuses a write that is waiting', async () => {
    const s = await startChat({ files: { 'a.txt': 'a' } });
    s.model.reply({ calls: [edit('a', 'b')] }, { text: 'ok' });
    const { chat, ended } = s.send('go');
    await s.nextApproval();
    s.chats.update(chat.id, { mode: 'plan' });
    await ended;
    expect(s.model.toolResults()[0]).toContain('Plan mode');
  });
});

describe('Stop', () => {
  test('keeps the text so far, and the chat goes on', async () => {
    const s = await startChat();
    s.model.reply({ text: 'Half a thou', fault: 'hang' }, { text: 'ght.' });
    const { chat } = s.send('go');
    await expect
      .poll(() => s.chats.entries(chat.id).at(-1))
      .toMatchObject({ text: 'Half a thou', streaming: true });
    await s.chats.stop(chat.id);
    expect(s.chats.entries(chat.id).slice(1)).toMatchObject([
      { text: 'Half a thou', streaming: false },
      { cause: 'stopped' },
    ]);
    await s.chats.resume(chat.id).ended;
    expect(s.model.requests.at(-1).messages.map(({ role }) => role)).toEqual([
      'system',
      'user',
      'assistant',
      'user',
    ]);
  });

  test('gives waiting and queued calls a result each', async () => {
    const s = await startChat({ files: { 'a.txt': 'a' } });
    s.model.reply({ calls: [edit('a', 'b'), edit('b', 'c')] }, { text: 'ok' });
    const { chat } = s.send('go');
    const approval = await s.nextApproval();
    await s.chats.stop(chat.id);
    await approval.answer({ choice: 'once' });
    await s.send('next', { chatId: chat.id }).ended;
    expect(s.model.toolResults()).toEqual(Array(2).fill('Cancelled: This call was stopped before it ran.'));
    expect(s.read('a.txt')).toBe('a');
  });
});

describe('chats', () => {
  test('one that waits does not hold up another, nor take a second turn', async () => {
    const s = await startChat({ files: { 'a.txt': 'a' }, tools: { permissions: { write_file: 'full' } } });
    s.model.reply(
      { calls: [edit('a', 'b')] },
      { calls: [{ tool: 'write_file', args: { path: 'a.txt', content: 'aa' } }] },
      { text: 'ok' },
    );
    const first = s.send('one');
    await s.nextApproval();
    await s.send('two').ended;
    expect(s.read('a.txt')).toBe('aa');
    expect(() => s.send('again', { chatId: first.chat.id })).toThrow('in the middle of a turn');
  });

  test('a second process leaves a running chat alone', async () => {
    const s = await startChat({ files: { 'a.txt': 'a' } });
    s.model.reply({ calls: [edit('a', 'b')] });
    const { chat } = s.send('go');
    await s.nextApproval();
    const other = createCore({ home: s.home });
    onTestFinished(() => other.close());
    expect(other.chats.entries(chat.id).at(-1)).toMatchObject({ status: 'waiting' });
    expect(() => other.chats.resume(chat.id)).toThrow('in the middle of a turn');
  });

  test('are searched as plain text, renamed and deleted', async () => {
    const s = await startChat({ files: { 'a.txt': 'private words' }, tools: full });
    s.model.reply(
      { calls: [{ tool: 'read_file', args: { path: 'a.txt' } }] },
      { text: 'Use "toFixed" OR 合計金額 (50%) in Café.' },
      { text: 'no' },
    );
    const { chat, ended } = s.send('first');
    await ended;
    await s.send('second').ended;
    const found = (query) => s.chats.search(s.workspace, query).map(({ title }) => title);
    for (const query of ['fixed', '"toFixed" OR', '金額', '(50%)', 'cafe', 'FIRST', '%'])
      expect(found(query)).toEqual(['first']);
    for (const query of ['fixed NOT', 'text:fixed', 'fix*', '_']) expect(found(query)).toEqual([]);

    s.chats.update(chat.id, { title: 'Rounding' });
    expect(found('round')).toEqual(['Rounding']);
    await s.chats.delete(chat.id);
    expect(found('fixed')).toEqual([]);
    const [record] = s.store.activity.list({ limit: 1 });
    expect(record).toMatchObject({ tool: 'read_file', status: 'ok' });
    expect(s.store.records.detail(record.id).output).toBe('');
  });
});

describe('AGENTS.md', () => {
  const systemPrompt = async (s) => {
    s.model.reply({ text: 'ok' });
    await s.send('go').ended;
    return s.model.requests.at(-1).messages[0].content;
  };

  test('is read afresh each turn, however it was saved', async () => {
    const s = await startChat({ files: { 'AGENTS.md': 'Use tabs.' } });
    expect(await systemPrompt(s)).toContain('Use tabs.');
    writeFileSync(s.path('AGENTS.md'), Buffer.from('\ufeffUse spaces.\r\n', 'utf16le'));
    expect(await systemPrompt(s)).toContain('Use spaces.');
  });

  test.each(['../private.txt', '.env'])('is not followed to %s', async (link) => {
    const s = await startChat({
      files: { 'AGENTS.md': { link }, '.env': 'hunter2' },
      outside: { 'private.txt': 'hunter2' },
    });
    expect(await systemPrompt(s)).not.toContain('hunter2');
  });
});
