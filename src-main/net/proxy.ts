// The sandbox's way out: an HTTP proxy that asks before each connection.
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, type Socket } from 'node:net';
import { messageOf } from '#main/common/errors.ts';
import { isLocalHost } from './addresses.ts';
import { splice } from './splice.ts';

export interface Destination {
  host: string;
  port: number;
  /** This machine or a private network. */
  local: boolean;
}

type Permits = (destination: Destination, client: Socket) => Promise<boolean>;

class NotAllowed extends Error {}

async function dial(url: URL, defaultPort: number, client: Socket, permits: Permits): Promise<Socket> {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const destination = { host, port: Number(url.port) || defaultPort, local: isLocalHost(host) };
  const refusal = new NotAllowed(`Sluice's sandbox did not allow a connection to ${host}.`);
  // Even looking a name up tells its owner something, so that too waits for a yes.
  if (!(await permits(destination, client))) throw refusal;
  const addresses = await lookup(host, { all: true });
  const provesLocal = !destination.local && addresses.some(({ address }) => isLocalHost(address));
  if (provesLocal && !(await permits({ ...destination, local: true }, client))) throw refusal;
  // The addresses that were checked, not those of a second look-up.
  const socket = connect({
    host,
    port: destination.port,
    autoSelectFamily: true,
    lookup: (_host, _options, answer) => answer(null, addresses),
  });
  await once(socket, 'connect');
  return socket;
}

const statusOf = (error: unknown): number => (error instanceof NotAllowed ? 403 : 502);

/** Returns the function that serves one client. */
export function createProxy(permits: Permits): (client: Socket) => void {
  async function tunnel({ url }: IncomingMessage, client: Socket, early: Buffer): Promise<void> {
    try {
      // A scheme with no default port keeps whichever one was written.
      const { hostname } = new URL(`http://${url}`);
      const upstream = await dial(
        new URL(`tunnel://${hostname}:${new URL(`tunnel://${url}`).port}`),
        443,
        client,
        permits,
      );
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      upstream.write(early);
      if (client.destroyed) upstream.destroy();
      else splice(client, upstream);
    } catch (error) {
      client.end(
        `HTTP/1.1 ${statusOf(error)} ${error instanceof NotAllowed ? 'Not allowed by the sandbox' : 'Bad Gateway'}\r\n\r\n`,
      );
    }
  }

  async function relay(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const url = new URL(incoming.url ?? '');
      if (url.protocol !== 'http:')
        throw new Error('This proxy takes http addresses, and CONNECT for the rest.');
      const upstream = await dial(url, 80, incoming.socket, permits);
      response.once('close', () => upstream.destroy());
      const headers = Object.fromEntries(
        Object.entries(incoming.headers).filter(([name]) => !name.startsWith('proxy-')),
      );
      const outgoing = request(url, {
        method: incoming.method,
        headers: { ...headers, host: url.host },
        createConnection: () => upstream,
      });
      outgoing.on('error', () => response.headersSent && response.destroy());
      const [answer] = (await once(incoming.pipe(outgoing), 'response')) as [IncomingMessage];
      answer
        .on('error', () => response.destroy())
        .pipe(response.writeHead(answer.statusCode ?? 502, answer.rawHeaders));
    } catch (error) {
      response.writeHead(statusOf(error), { 'content-type': 'text/plain' }).end(`${messageOf(error)}\n`);
    }
  }

  // No time limits: a request may wait for the user.
  const server = createServer(
    { requestTimeout: 0, headersTimeout: 0 },
    (incoming, response) => void relay(incoming, response),
  );
  server.on('connect', (incoming, client, early) => void tunnel(incoming, client as Socket, early));
  return (client) => void server.emit('connection', client);
}
