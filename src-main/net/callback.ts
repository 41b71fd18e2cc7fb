// Where the user's browser comes back to after signing in.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Callback {
  url: string;
  /** The query of the first request that carries the expected `state`. */
  arrived: Promise<URLSearchParams>;
  close(): void;
}

/** Listens on this machine only. Port 0 takes any free one. */
export async function listenForCallback(port: number, state: string): Promise<Callback> {
  const { promise: arrived, resolve } = Promise.withResolvers<URLSearchParams>();
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://127.0.0.1');
    const isExpected = url?.pathname === '/callback' && url.searchParams.get('state') === state;
    response.writeHead(isExpected ? 200 : 404, { 'content-type': 'text/plain', connection: 'close' });
    if (!isExpected) return void response.end('Sluice is not waiting for this page.');
    response.end('You can close this page and go back to Sluice.', () => resolve(url.searchParams));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    arrived,
    close: () => server.close().closeAllConnections(),
  };
}
