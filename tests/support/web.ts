// Loopback stand-ins for the web.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  method: string;
  /** Whole for a request through a proxy, and otherwise the path. */
  url: string;
  headers: IncomingMessage['headers'];
  body: string;
}

export type Handler = (response: ServerResponse, request: Received) => unknown;

/** A server that records what it is sent. Assign to `handle` to change its answer. */
export async function startSite(handle: Handler, whenDone: (close: () => void) => void) {
  const requests: Received[] = [];
  const server = createServer(async (incoming, response) => {
    const { method = '', url = '', headers } = incoming;
    const request = { method, url, headers, body: await text(incoming) };
    requests.push(request);
    site.handle(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  whenDone(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  const site = { handle, server, requests, port, url: `http://127.0.0.1:${port}` };
  return site;
}

export const answer =
  (body: string | Buffer, type = 'text/html', status = 200, headers = {}): Handler =>
  (response) =>
    response.writeHead(status, { ...(type && { 'content-type': type }), ...headers }).end(body);

export const json = (body: unknown, status = 200, headers = {}): Handler =>
  answer(JSON.stringify(body), 'application/json', status, headers);

export const redirect = (location: string): Handler => answer('', '', 302, { location });

/** What is inside a result's fence, and what Sluice says after it. */
export function unfence(output: string): { text: string; notice: string } {
  const [, , inside = '', notice = ''] = /^<(untrusted-\w+) .*\n([^]*)\n<\/\1>\s*([^]*)$/m.exec(output) ?? [];
  return { text: inside, notice };
}
