// MCP servers to test against: the real reference ones, and scripted ones that misbehave. All on loopback.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { OAuth2Server } from 'oauth2-mock-server';

export const packageScript = (name: string) =>
  join(import.meta.dirname, '../../node_modules/@modelcontextprotocol', name, 'dist/index.js');

export const realServer = (name: string, ...args: string[]) => ({
  command: 'node',
  args: [packageScript(`server-${name}`), ...args],
});

export const tool = (name: string, description = `Does ${name}.`) => ({
  name,
  description,
  inputSchema: { type: 'object', properties: {} },
});

export function scriptedStdio(folder: string, script: object = {}) {
  const path = join(folder, `${randomUUID()}.json`);
  const rewrite = (next: object) => writeFileSync(path, JSON.stringify({ tools: [tool('work')], ...next }));
  rewrite(script);
  const events = () =>
    existsSync(`${path}.log`) ? readFileSync(`${path}.log`, 'utf8').trim().split('\n') : [];
  return {
    entry: { command: 'node', args: [join(import.meta.dirname, 'mcp-stdio.js'), path] },
    rewrite,
    /** `start` stands for the process starting. */
    heard: (method: string) =>
      events()
        .map((line) => JSON.parse(line || '{}'))
        .filter((event) => event.method === method),
  };
}

export async function listen(handler: RequestListener, port = 0) {
  const server = createServer(handler);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = server.address() as AddressInfo;
  return {
    port: address.port,
    origin: `http://127.0.0.1:${address.port}`,
    close: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

export interface Heard {
  method: string;
  headers: IncomingHttpHeaders;
}

/** Speaks Streamable HTTP. `refuse` may answer a message with a status, or cut the connection, in its place. */
export async function scriptedHttp(port = 0) {
  const state = {
    session: randomUUID(),
    heard: [] as Heard[],
    refuse: (_heard: Heard): number | 'cut' | undefined => undefined,
    /** For OAuth discovery. */
    issuer: undefined as string | undefined,
    count: (method: string) => state.heard.filter((each) => each.method === method).length,
  };
  const server = await listen(async (request, response) => {
    const json = (body: object, headers = {}) =>
      response.writeHead(200, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    if (request.url?.startsWith('/.well-known/oauth-protected-resource') && state.issuer)
      return json({ resource: `${server.origin}/mcp`, authorization_servers: [state.issuer] });
    if (request.method === 'DELETE') state.heard.push({ method: 'DELETE', headers: request.headers });
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(await text(request));
    const heard = { method, headers: request.headers };
    state.heard.push(heard);
    const isStale = method !== 'initialize' && request.headers['mcp-session-id'] !== state.session;
    const refusal = state.refuse(heard) ?? (isStale ? 404 : undefined);
    if (refusal === 'cut') return response.destroy();
    if (refusal || id === undefined) return response.writeHead(refusal ?? 202).end();
    const results: Record<string, object> = {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'scripted', version: '1' },
      },
      'tools/list': { tools: [tool('work')] },
      'tools/call': { content: [{ type: 'text', text: `done for ${request.headers.authorization}` }] },
    };
    return json({ jsonrpc: '2.0', id, result: results[method] ?? {} }, { 'mcp-session-id': state.session });
  }, port);
  return Object.assign(state, server, { url: `${server.origin}/mcp` });
}

/** A server that wants a token, and the real OAuth server that it names for getting one. */
export async function protectedHttp() {
  const [oauth, remote] = [new OAuth2Server(), await scriptedHttp()];
  await oauth.issuer.keys.generate('ES256');
  await oauth.start(0, '127.0.0.1');
  const issuer = (remote.issuer = oauth.issuer.url = `http://127.0.0.1:${oauth.address().port}`);
  remote.refuse = ({ headers }) => (headers.authorization ? undefined : 401);
  const close = async () => {
    await Promise.all([remote.close(), oauth.stop()]);
  };
  return { oauth, remote, issuer, close };
}
