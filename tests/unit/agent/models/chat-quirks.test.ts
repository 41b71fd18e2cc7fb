import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chatChunk } from '#tests/support/model-server.ts';
import { answered, callsOf, chat, user } from './harness.ts';

const END = chatChunk({}, 'stop');
const [A, B] = ['{"path":"a"}', '{"path":"b"}'];

function delta(labels: object, name?: string, args?: unknown) {
  return chatChunk({ tool_calls: [{ ...labels, function: { name, arguments: args } }] });
}

test.each([
  ['all at index 0', [delta({ index: 0, id: 'x' }, 'f', A), delta({ index: 0, id: 'y' }, 'f', B)], [A, B]],
  [
    'with no index',
    [delta({ id: 'x' }, 'f', ''), delta({}, undefined, A), delta({ id: 'y' }, 'f', B)],
    [A, B],
  ],
  ['with no index and empty ids', [delta({ id: '' }, 'f', A), delta({ id: '' }, 'f', B)], [A, B]],
  ['with no ids at index 0', [delta({ index: 0 }, 'f', A), delta({ index: 0 }, 'f', B)], [A, B]],
  [
    'with one id for both',
    [delta({ index: 0, id: 'x' }, 'f', A), delta({ index: 1, id: 'x' }, 'f', B)],
    [A, B],
  ],
  ['with object arguments', [delta({ index: 0, id: 'x' }, 'f', { path: 'a' })], [A]],
  [
    'with no arguments',
    [delta({ index: 0, id: 'x' }, 'f'), delta({ index: 1, id: 'y' }, 'f', ' ')],
    ['{}', '{}'],
  ],
  ['with broken arguments', [delta({ index: 0, id: 'x' }, 'f', '{')], ['{']],
  [
    'whose name comes late',
    [chatChunk({ tool_calls: [{ index: 0, id: 'x' }] }), delta({ index: 0 }, 'f', A)],
    [A],
  ],
  [
    'whose name is repeated',
    [delta({ index: 0, id: 'x' }, 'f', '{"path":'), delta({ index: 0, id: '' }, 'f', '"a"}')],
    [A],
  ],
  [
    'at index 0 after one with no arguments',
    [
      delta({ index: 0, id: 'x' }, 'f', ''),
      delta({ index: 0, id: 'y' }, 'f', ''),
      delta({ index: 0 }, undefined, B),
    ],
    ['{}', B],
  ],
  [
    'that interleave',
    [
      delta({ index: 0, id: 'x' }, 'f', ''),
      delta({ index: 1, id: 'y' }, 'f', ''),
      delta({ index: 0 }, undefined, A),
      delta({ index: 1 }, undefined, B),
    ],
    [A, B],
  ],
])('reads calls %s, though the reply ends with "stop"', async (_name, chunks, expected) => {
  const { server, ask } = await chat();
  server.reply({ chunks: [...chunks, END] }, { text: 'Done.' });
  const reply = await ask();
  expect(callsOf(reply)).toEqual(expected.map((args) => ['f', args]));
  await ask([user('Hello'), answered(reply)]);
  expect(server.toolResults()).toHaveLength(expected.length);
});

test.each([
  ['no finish reason', ['[DONE]']],
  ['"abort"', [chatChunk({}, 'abort')]],
])('a call in a reply that ends with %s is never returned', async (_name, ending) => {
  const { server, ask } = await chat();
  server.reply({ chunks: [delta({ index: 0, id: 'x' }, 'f', A), ...ending] }, { text: 'Again.' });
  expect((await ask()).parts).toEqual([{ type: 'text', text: 'Again.' }]);
});

test('accepts "eos", an empty finish reason and a chunk of usage alone', async () => {
  const { server, ask } = await chat();
  const usage = { prompt_tokens: 7, completion_tokens: 1 };
  server.reply({ chunks: [chatChunk({ content: 'Hi' }, 'eos'), chatChunk({}, ''), { usage }] });
  expect(await ask()).toMatchObject({ parts: [{ text: 'Hi' }], usage: { inputTokens: 7, outputTokens: 1 } });
});

test.each(['reasoning', 'reasoning_content'])('reads "%s" and sends it back in that field', async (field) => {
  const { server, ask } = await chat();
  server.reply(
    { chunks: [chatChunk({ [field]: 'Hm.' }), chatChunk({ content: 'Hi' }), END] },
    { text: 'Bye' },
  );
  await ask([user('Hello'), answered(await ask()), user('Bye')]);
  expect(server.requests[1]!.messages[2]).toEqual({ role: 'assistant', content: 'Hi', [field]: 'Hm.' });
});

test.each([
  ['\n<think>a < b </thin</think>\n\nSo <think>b</think>', 'a < b </thin', 'So <think>b</think>'],
  ['<think>never closed </thi', 'never closed </thi', ''],
  [' <thing> is a tag', '', ' <thing> is a tag'],
  ['<thi', '', '<thi'],
])('splits %j into reasoning and text wherever the chunks break', async (whole, reasoning, text) => {
  const { server, ask } = await chat();
  const expected = Object.entries({ reasoning, text }).flatMap(([type, value]) =>
    value ? { type, text: value } : [],
  );
  await fc.assert(
    fc.asyncProperty(fc.subarray(Array.from(whole, (_, index) => index)), async (cuts) => {
      server.reply({ text: [0, ...cuts].map((start, index) => whole.slice(start, cuts[index])) });
      expect((await ask()).parts).toEqual(expected);
    }),
    { numRuns: 30 },
  );
});

test('echoes a Gemini signature from extra_content, and excuses the calls of another model', async () => {
  const other = await chat();
  other.server.reply({ calls: [{ tool: 'f' }] });
  const history = [user('Hello'), answered(await other.ask())];
  const { server, ask } = await chat({}, 'gemini-3-flash');
  const signed = { extra_content: { google: { thought_signature: 'abc' } } };
  server.reply({ chunks: [delta({ id: '', ...signed }, 'f', A), END] }, { text: 'Done.' });
  await ask([...history, answered(await ask(history))]);
  expect(server.requests[1]!.messages.flatMap((message) => message.tool_calls ?? [])).toMatchObject([
    { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } },
    signed,
  ]);
});

test('chats that share a model at the same moment each send their own history', async () => {
  const { server, ask } = await chat();
  const texts = ['one', 'two', 'three'];
  server.reply(...texts.map(() => ({ text: 'Hi' })));
  await Promise.all(texts.map((text) => ask([user(text)])));
  expect(new Set(server.requests.map(({ messages }) => messages[1]!.content))).toEqual(new Set(texts));
});
