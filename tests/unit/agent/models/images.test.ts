import { describe, expect, test } from 'vitest';
import type { Message } from '#main/agent/models/model.ts';
import { FORMATS, chat, user } from './harness.ts';

const dataOf = (id: string) => Buffer.from(`picture ${id}.`).toString('base64');

/** A reply whose calls each gave an image. */
function looked(...ids: string[]): Message {
  const result = (id: string) => ({
    output: 'An image.',
    images: [{ mediaType: 'image/png', data: dataOf(id) }],
    failed: false,
  });
  return {
    role: 'assistant',
    parts: ids.map((id) => ({ type: 'call', id, tool: 'read_file', args: '{}' })),
    results: Object.fromEntries(ids.map((id) => [id, result(id)])),
  };
}

const shownIn = (requests: object[], ids: string[]) =>
  requests.map((request) => ids.filter((id) => JSON.stringify(request).includes(dataOf(id))).join());

const refusal = (status: number, message: string) => ({ error: { status, body: { error: { message } } } });

const URL_A = `data:image/png;base64,${dataOf('a')}`;
const SHAPES: Record<string, string> = {
  chat: `{"type":"image_url","image_url":{"url":"${URL_A}"}}`,
  responses: `{"type":"input_image","image_url":"${URL_A}"}`,
  anthropic: `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"${dataOf('a')}"}}`,
  google: `{"inlineData":{"mimeType":"image/png","data":"${dataOf('a')}"}}`,
};

describe.each(FORMATS)('%s', (name, open) => {
  test('sends an image as an image, once, also when the user speaks next', async () => {
    const { server, ask } = await open();
    server.reply({ text: 'Red.' });
    await ask([user('Look'), looked('a', 'b'), user('Which colour?')]);
    const sent = JSON.stringify(server.requests[0]);
    expect(sent).toContain(SHAPES[name]);
    expect(sent.split(dataOf('a'))).toHaveLength(2);
    expect(sent).toContain('Which colour?');
  });

  test('leaves out only the image that was refused, from then on', async () => {
    const { server, ask } = await open();
    server.reply({ text: '1' }, refusal(400, 'Bad input.'), { text: '2' }, { text: '3' });
    const history = [user('Look')];
    for (const id of ['a', 'b', 'c']) {
      history.push(looked(id));
      await ask(history);
    }
    expect(shownIn(server.requests, ['a', 'b', 'c'])).toEqual(['a', 'a,b', 'a', 'a,c']);
    expect(JSON.stringify(server.requests.at(-1))).toContain('The image is not shown');
  });
});

test('Chat Completions gets images in a user message after all the results', async () => {
  const { server, ask } = await chat();
  server.reply({ text: 'Two.' });
  await ask([user('Look'), looked('a', 'b')]);
  const roles = server.requests[0]!.messages.map(({ role }) => role);
  expect(roles).toEqual(['system', 'user', 'assistant', 'tool', 'tool', 'user']);
});

test.each([
  [500, 'image input is not supported - hint: you may need to provide the mmproj'],
  [404, 'No endpoints found that support image input'],
])('a model that takes no images (%d) is sent no more', async (status, message) => {
  const { server, ask, retries } = await chat();
  server.reply(refusal(status, message), { text: '1' }, { text: '2' });
  await ask([user('Look'), looked('a')]);
  await ask([user('Look'), looked('b')]);
  expect(shownIn(server.requests, ['a', 'b'])).toEqual(['a', '', '']);
  expect(retries).toEqual([]);
});

test('an image is not blamed for a failure that has another cause', async () => {
  const { server, ask } = await chat();
  server.reply(refusal(401, 'No.'), refusal(400, 'Bad option.'), refusal(400, 'Bad option.'), {
    text: 'Red.',
  });
  const history = [user('Look'), looked('a')];
  await expect(ask(history)).rejects.toThrow('API key');
  await expect(ask(history)).rejects.toThrow('Bad option.');
  await ask(history);
  expect(shownIn(server.requests, ['a'])).toEqual(['a', 'a', '', 'a']);
});

test('only the newest 20 images are sent', async () => {
  const { server, ask } = await chat();
  const ids = Array.from({ length: 22 }, (_, index) => `n${index}`);
  server.reply({ text: 'Many.' });
  await ask([user('Look'), ...ids.map((id) => looked(id))]);
  expect(shownIn(server.requests, ids)).toEqual([ids.slice(2).join()]);
});
