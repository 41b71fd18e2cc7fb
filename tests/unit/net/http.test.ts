import { once } from 'node:events';
import { createServer } from 'node:http';
import type { RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { isLoopback } from '#main/net/addresses.ts';

afterEach(() => vi.unstubAllEnvs());

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A fresh client, since the variables are read once. */
async function clientWithProxy(proxy: string) {
  for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, proxy);
  vi.stubEnv('no_proxy', '');
  vi.resetModules();
  const { send } = await import('#main/net/http.ts');
  return async (url: string) => (await send(url)).body.text();
}

test('uses the proxy for other hosts, and never for this machine', async () => {
  const get = await clientWithProxy(await serve((request, response) => response.end(`via ${request.url}`)));
  expect(await get('http://models.invalid/v1')).toBe('via http://models.invalid/v1');
  expect(await get(await serve((_request, response) => response.end('direct')))).toBe('direct');
});

test('a mistyped proxy is explained, and does not affect this machine', async () => {
  const get = await clientWithProxy('not a URL');
  await expect(get('http://models.invalid')).rejects.toThrow('HTTPS_PROXY must be URLs');
  expect(await get(await serve((_request, response) => response.end('direct')))).toBe('direct');
});

test('keeps connections open between requests', async () => {
  const get = await clientWithProxy('');
  const url = await serve((request, response) => response.end(String(request.socket.remotePort)));
  const ports = new Set<string>();
  for (let count = 0; count < 6; count++) ports.add(await get(url));
  // A request made in the tick in which the last one ended opens a second connection.
  expect(ports.size).toBeLessThanOrEqual(2);
});

test.each([
  ['localhost', true],
  ['app.localhost', true],
  ['127.1', true],
  ['[::1]', true],
  ['localhost.example', false],
  ['127.0.0.1.example', false],
])('%s is loopback: %s', (host, expected) => {
  expect(isLoopback(new URL(`http://${host}`))).toBe(expected);
});
