import { describe, expect, test } from 'vitest';
import type { Message } from '#main/agent/models/model.ts';
import {
  FORMATS,
  KEY,
  READ,
  answered,
  anthropic,
  callsOf,
  chat,
  google,
  responses,
  user,
} from './harness.ts';

const read = (path: string) => ({ tool: 'read_file', args: { path } });

describe.each(FORMATS)('%s', (name, open) => {
  test('streams reasoning and text, and reports usage', async () => {
    const { server, ask, streamed } = await open();
    server.reply({
      reasoning: 'Hm.',
      text: ['Grüß ', 'dich 👋'],
      usage: { input: 12, output: 3 },
      afterText: () => expect.poll(() => streamed).toEqual({ reasoning: 'Hm.', text: 'Grüß dich 👋' }),
    });
    const reply = await ask();
    expect(reply.parts).toMatchObject([
      { type: 'reasoning', text: 'Hm.' },
      { type: 'text', text: 'Grüß dich 👋' },
    ]);
    expect(reply.usage).toEqual({ inputTokens: 12, outputTokens: 3 });
    expect(reply.cutShort).toBeUndefined();
    expect(Object.values(server.exchanges[0]!.headers).join()).toContain(KEY);
    expect(JSON.stringify(server.requests[0])).toContain('Be brief.');
    expect(JSON.stringify(server.requests[0])).toContain(JSON.stringify(READ.parameters.properties));
  });

  test('mints its own ids for parallel calls over several turns, and sends every result back', async () => {
    const { server, ask } = await open();
    const history = [user('Read both')];
    const ids = new Set<string>();
    for (let turn = 0; turn < 3; turn++) {
      server.reply({ reasoning: 'Both.', calls: [read('a'), read('b')] });
      const reply = await ask(history);
      expect(callsOf(reply)).toEqual([
        ['read_file', '{"path":"a"}'],
        ['read_file', '{"path":"b"}'],
      ]);
      for (const part of reply.parts) if (part.type === 'call') ids.add(part.id);
      history.push(JSON.parse(JSON.stringify(answered(reply))));
    }
    expect(ids.size).toBe(6);
    expect(JSON.stringify(server.requests[2]).match(/result \d/g)).toHaveLength(4);
  });

  test('sends a history of empty, cut-off and broken replies in a form that is accepted', async () => {
    const { server, ask } = await open();
    const broken = ['{', '[1]', 'null', ''].map((args, index) => ({
      type: 'call' as const,
      id: `call0000${index}`,
      tool: 'read file!',
      args,
    }));
    const history: Message[] = [
      user('one'),
      { role: 'assistant', parts: [], results: {} },
      user('two'),
      { role: 'assistant', parts: [{ type: 'reasoning', text: 'Half a thought' }], results: {} },
      user('three'),
      { role: 'assistant', parts: [{ type: 'text', text: '\n' }, ...broken], results: {} },
      user('four'),
    ];
    server.reply({ text: 'Fine.' });
    await ask(history, []);
    const sent = JSON.stringify(server.requests[0]);
    expect(sent).toContain(JSON.stringify('one\n\ntwo\n\nthree'));
    expect(sent).not.toMatch(/Half a thought|read file!/);
  });

  test.each(FORMATS)('takes over a chat from %s, without its reasoning', async (_other, openOther) => {
    const other = await openOther();
    other.server.reply({ reasoning: 'Private.', text: 'Looking.', calls: [read('a')] });
    const history = [user('Hello'), answered(await other.ask())];
    const { server, ask } = await open();
    server.reply({ text: 'Done.' });
    await ask(history);
    const sent = JSON.stringify(server.requests[0]);
    expect(sent).toMatch(/Looking\..*result 0/);
    expect(sent).not.toMatch(/Private|sealed by|signed by|item_\d/);
  });

  test('drops the call that the output limit interrupted', async () => {
    const { server, ask } = await open();
    server.reply({ calls: [read('whole'), read('hal')], cutShort: true });
    const reply = await ask();
    expect(reply.cutShort).toBe('length');
    expect(callsOf(reply)).toEqual([['read_file', '{"path":"whole"}']]);
  });

  test.each(['reset', 'truncate'] as const)('tries again after a %s in mid-reply', async (fault) => {
    const { server, ask, retries, streamed } = await open();
    const afterText = () => expect.poll(() => streamed.text).toBe('Hal');
    server.reply({ text: 'Hal', afterText, fault }, { text: 'Whole' });
    expect((await ask()).parts).toMatchObject([{ text: 'Whole' }]);
    expect(retries).toMatchObject([{ attempt: 1, message: expect.stringMatching(/lost|broke off/) }]);
  });

  test('tries again after an error inside the stream', async () => {
    const { server, ask, retries } = await open();
    const kind =
      name === 'google'
        ? { code: 503, status: 'UNAVAILABLE' }
        : { type: 'overloaded_error', code: 'server_error' };
    const error = { ...kind, message: 'Overloaded' };
    server.reply({ chunks: [{ type: 'error', sequence_number: 0, error }] }, { text: 'Whole' });
    expect((await ask()).parts).toMatchObject([{ text: 'Whole' }]);
    expect(retries).toMatchObject([{ message: expect.stringContaining('Overloaded') }]);
  });

  test.each([
    ['before the answer', { before: new Promise(() => {}) }, ''],
    ['in mid-reply', { text: 'Hal', fault: 'hang' as const }, 'Hal'],
  ])('stops %s and hangs up', async (_when, script, text) => {
    const { server, ask, streamed, stop, retries } = await open();
    server.reply(script);
    const reply = ask();
    await expect.poll(() => [server.requests.length, streamed.text]).toEqual([1, text]);
    const reason = new Error('Stopped');
    stop.abort(reason);
    await expect(reply).rejects.toBe(reason);
    await server.exchanges[0]!.closed;
    expect(retries).toEqual([]);
  });

  test('explains a bad key once, without repeating it', async () => {
    const { server, ask } = await open();
    server.reply({ error: { status: 401, body: { error: { message: `Wrong key: ${KEY}` } } } });
    await expect(ask()).rejects.toThrow(
      'acme did not accept the API key. Check it in Settings > Models (providers.acme.api_key). It said: Wrong key: [key]',
    );
    expect(server.requests).toHaveLength(1);
  });
});

test('Responses stores nothing and gets its encrypted reasoning back, also after the tools change', async () => {
  const { server, ask } = await responses({ reasoning: 'high' });
  server.reply({ reasoning: 'Hm.', calls: [read('a')] }, { text: 'Done.' });
  await ask([user('Hello'), answered(await ask())], []);
  expect(server.requests[1]).toMatchObject({
    store: false,
    prompt_cache_key: 'chat-1',
    reasoning: { effort: 'high' },
  });
  expect(server.requests[1]!.input.find(({ type }) => type === 'reasoning')).toMatchObject({
    encrypted_content: 'sealed by gpt-5',
  });
});

test('Anthropic gets back only the thinking that is bound to the present prefix', async () => {
  const { server, ask } = await anthropic({ reasoning: 'low' });
  const history = [user('Hello')];
  const more = [READ, { ...READ, name: 'grep' }];
  const replayed = [];
  for (const [turn, tools] of [[READ], [READ], more, more, [READ], [READ]].entries()) {
    server.reply({ reasoning: `thought ${turn}`, calls: [read('a')] });
    history.push(answered(await ask(history, tools)));
    replayed.push(JSON.stringify(server.requests[turn]).match(/thought \d/g));
  }
  expect(replayed).toEqual([null, ['thought 0'], null, ['thought 2'], null, ['thought 4']]);
});

test('Anthropic is asked to cache the system prompt, the last request and this one', async () => {
  const { server, ask } = await anthropic();
  server.reply({ calls: [read('a')] }, { calls: [read('b')] }, { text: 'Done.' });
  const history = [user('Hello')];
  for (let turn = 0; turn < 3; turn++) history.push(answered(await ask(history)));
  const { system, messages } = server.requests[2]!;
  expect(system![0]!.cache_control).toEqual({ type: 'ephemeral' });
  const marked = messages.map(({ content }) => !!content.at(-1)!.cache_control);
  expect(marked).toEqual([false, false, true, false, true]);
});

test('Gemini gets its thought signature back, also after the tools change', async () => {
  const { server, ask } = await google({ reasoning: 'high' });
  server.reply({ calls: [read('a'), read('b')] }, { text: 'Done.' });
  await ask([user('Hello'), answered(await ask())], []);
  const signatures = server.requests[1]!.contents[1]!.parts.map((part) => part.thoughtSignature);
  expect(signatures).toEqual(['signed by Gemini', undefined]);
  expect(server.requests[1]).toMatchObject({
    generationConfig: { thinkingConfig: { includeThoughts: true, thinkingLevel: 'high' } },
  });
});

test('Chat Completions sends no field that a plain server might refuse', async () => {
  const { server, ask } = await chat({ type: 'openai', apiKey: undefined });
  server.reply({ text: 'Hi.' });
  await ask([user('Hello')], []);
  expect(server.exchanges[0]!.headers.authorization).toBeUndefined();
  expect(server.requests[0]).toEqual({
    model: 'scripted',
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Hello' },
    ],
    stream: true,
    stream_options: { include_usage: true },
  });
});
