import { expect, test } from 'vitest';
import { chat } from './harness.ts';

const failing = (status: number, message: string, headers?: Record<string, string>) => ({
  error: { status, body: { error: { message } }, headers },
});

test.each([
  [400, 'API key not valid. Please pass a valid API key.', /did not accept the API key/],
  [404, 'model "qwen" not found, try pulling it first', /does not have this model.*try pulling/],
  [404, 'model: claude-nine', /does not have this model/],
  [400, "This model's maximum context length is 8192 tokens", /too long for the model/],
  [400, 'prompt is too long: 210000 tokens > 200000 maximum', /too long for the model/],
  [500, 'the request exceeds the available context size', /too long for the model/],
  [500, 'tools param requires --jinja flag', /cannot call tools.*--jinja/],
  [429, 'insufficient_quota', /out of credit/],
  [422, 'temperature is wrong', /refused the request \(HTTP 422\)\. It said: temperature is wrong/],
  [404, 'File Not Found', /does not answer like a model server\. Check providers\.acme\.base_url/],
  [200, 'Unexpected endpoint or method.', /does not answer like a model server/],
])('explains %i "%s" and does not try again', async (status, message, expected) => {
  const { server, ask, retries } = await chat();
  server.reply(failing(status, message));
  await expect(ask()).rejects.toThrow(expected);
  expect(retries).toEqual([]);
});

test('does not quote a web page', async () => {
  const { server, ask } = await chat();
  server.reply({ error: { status: 200, body: '<h1>Shop</h1>', headers: { 'content-type': 'text/html' } } });
  await expect(ask()).rejects.toThrow(
    /like a model server\. Check providers\.acme\.base_url and its type\.$/,
  );
});

test('does not try again when the stream itself reports an overflow', async () => {
  const { server, ask, retries } = await chat();
  server.reply({ chunks: [{ choices: [], error: { message: 'Context size has been exceeded.' } }] });
  await expect(ask()).rejects.toThrow(/too long for the model/);
  expect(retries).toEqual([]);
});

test.each(['{ not JSON', { choices: [{ delta: { content: 7 } }] }])(
  'explains the chunk %j',
  async (chunk) => {
    const { server, ask } = await chat();
    server.reply({ chunks: [chunk] });
    await expect(ask()).rejects.toThrow(
      'acme sent a reply in an unknown format. Check providers.acme.type and api.',
    );
  },
);

test('waits as long as Retry-After says, and gives up after four attempts', async () => {
  const { server, ask, retries } = await chat();
  server.reply(
    failing(429, 'Slow down', { 'retry-after': '0.02' }),
    failing(503, 'Busy', { 'retry-after-ms': '10', 'retry-after': '1' }),
    failing(529, 'Busy', { 'retry-after': new Date(0).toUTCString() }),
    failing(500, 'Still broken'),
  );
  await expect(ask()).rejects.toThrow(/HTTP 500.*Still broken/);
  expect(retries.map(({ attempt, delayMs }) => [attempt, delayMs])).toEqual([
    [1, 20],
    [2, 10],
    [3, 0],
  ]);
});

test('gives up at once when asked to wait long', async () => {
  const { server, ask } = await chat();
  server.reply(failing(429, 'Daily limit', { 'retry-after': '3600' }));
  await expect(ask()).rejects.toThrow(/limiting requests.*60 minutes/);
});

test('stops while waiting to try again', async () => {
  const { server, ask, retries, stop } = await chat();
  server.reply(failing(429, 'Slow down', { 'retry-after': '59' }));
  const reply = ask();
  await expect.poll(() => retries).toHaveLength(1);
  stop.abort('Stopped');
  await expect(reply).rejects.toBe('Stopped');
  expect(server.requests).toHaveLength(1);
});

test('says that a server is down after one more try', async () => {
  const { server, ask, retries } = await chat();
  await server.close();
  await expect(ask()).rejects.toThrow(
    `Cannot reach acme at ${server.url} (ECONNREFUSED). Check that the server`,
  );
  expect(retries).toHaveLength(1);
});

test('names the target of a redirect, and sends it nothing', async () => {
  const [{ server, ask }, elsewhere] = await Promise.all([chat(), chat()]);
  const location = `${elsewhere.server.url}/chat/completions`;
  server.reply({ error: { status: 307, headers: { location } } });
  await expect(ask()).rejects.toThrow(`redirects to ${location}`);
  expect(elsewhere.server.requests).toEqual([]);
});
