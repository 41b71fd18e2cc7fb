// The way out of the sandbox and the browser: an HTTP proxy that asks before each connection.
import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, type Socket } from 'node:net';
import { messageOf } from '#main/common/errors.ts';
import { bareHost, basicCredentials, portOf } from './addresses.ts';
import { findRoute, pinnedTo, type Destination, type Route } from './route.ts';
import { splice } from './splice.ts';

export type { Destination };

type Permits = (destination: Destination, client: Socket) => Promise<boolean>;

export class NotAllowed extends Error {}

/** Connects to the host itself, or to the user's own proxy. */
async function dial(url: URL, { proxy, addresses }: Route): Promise<Socket> {
  if (proxy?.protocol === 'socks5:') throw new Error('The sandbox cannot go through a SOCKS proxy.');
  const place = { host: bareHost(proxy ?? url), port: portOf(proxy ?? url) };
  const socket =
    proxy?.protocol === 'https:'
      ? (await import('node:tls')).connect(place)
      : connect({ ...place, ...(!proxy && pinnedTo(addresses)) });
  await once(socket, 'connect');
  return socket;
}

function headersFor(proxy: URL | undefined): Record<string, string> {
  const credentials = proxy && basicCredentials(proxy);
  return credentials ? { 'proxy-authorization': credentials } : {};
}

async function openTunnel(url: URL, route: Route): Promise<Socket> {
  const socket = await dial(url, route);
  if (!route.proxy) return socket;
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { host: path, ...headersFor(route.proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [{ statusCode }, , early] = (await once(asking, 'connect')) as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`The proxy answered ${statusCode}.`);
  }
  socket.unshift(early);
  return socket;
}

const statusOf = (error: unknown): number => (error instanceof NotAllowed ? 403 : 502);

/** Returns the function that serves one client. `onFailure` is called before the client is told. */
export function createProxy(
  permits: Permits,
  onFailure?: (url: string, error: unknown, client: Socket) => void,
): (client: Socket) => void {
  const routeFor = (url: URL, client: Socket): Promise<Route> =>
    findRoute(url, async (destination) => {
      if (!(await permits(destination, client)))
        throw new NotAllowed(`Sluice's sandbox did not allow a connection to ${destination.host}.`);
    });

  async function tunnel({ url }: IncomingMessage, client: Socket, early: Buffer): Promise<void> {
    try {
      const target = new URL(`https://${url}`);
      const upstream = await openTunnel(target, await routeFor(target, client));
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      upstream.write(early);
      if (client.destroyed) upstream.destroy();
      else splice(client, upstream);
    } catch (error) {
      onFailure?.(`https://${url}`, error, client);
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
      const route = await routeFor(url, incoming.socket);
      const upstream = await dial(url, route);
      response.once('close', () => upstream.destroy());
      const headers = Object.fromEntries(
        Object.entries(incoming.headers).filter(([name]) => !name.startsWith('proxy-')),
      );
      const outgoing = request(url, {
        method: incoming.method,
        headers: { ...headers, ...headersFor(route.proxy), host: url.host },
        ...(route.proxy && { path: url.href }),
        createConnection: () => upstream,
      });
      outgoing.on('error', () => response.headersSent && response.destroy());
      const [answer] = (await once(incoming.pipe(outgoing), 'response')) as [IncomingMessage];
      answer
        .on('error', () => response.destroy())
        .pipe(response.writeHead(answer.statusCode ?? 502, answer.rawHeaders));
    } catch (error) {
      onFailure?.(incoming.url ?? '', error, incoming.socket);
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
