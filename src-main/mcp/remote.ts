// A server over HTTP. The SDK is given no way to sign in, since it would open a browser whenever it saw fit.
import { extractWWWAuthenticateParams } from '@modelcontextprotocol/sdk/client/auth.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { codeOf } from '#main/common/errors.ts';
import { fetchUpTo, type Fetch } from '#main/net/fetch.ts';
import { Denied, NotRun, Unreachable } from './errors.ts';
import type { Address } from './launch.ts';
import { MAX_MESSAGE_BYTES } from './stdio.ts';

/** With these no byte of the request has left. A reset or a silence proves nothing. */
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
/** The specification says 404, and the SDK's own example servers answer these with 400. */
const NO_SESSION = /(no valid|invalid|unknown) session|session (id )?(not found|expired)|not initialized/i;

export interface Bearer {
  token(): Promise<string | undefined>;
  /** The server has turned this token down. */
  rejected(token: string): void;
}

async function refusalIn(response: Response, inSession: boolean): Promise<NotRun | undefined> {
  const { status } = response;
  if (status === 401 || status === 403) return new Denied(status, extractWWWAuthenticateParams(response));
  const isLost =
    inSession && (status === 404 || (status === 400 && NO_SESSION.test(await response.clone().text())));
  return isLost ? new NotRun(`The server no longer knows this session (HTTP ${status}).`) : undefined;
}

/** `onRefusal` hears what the SSE transport would turn into a mere message. */
export function remoteTransport(
  { url, headers: own, type }: Address,
  bearer: Bearer,
  onRefusal: (refusal: NotRun) => void,
): SSEClientTransport | StreamableHTTPClientTransport {
  const refuse = (refusal: NotRun): never => {
    onRefusal(refusal);
    throw refusal;
  };
  // The transports follow redirects only within the server's origin, so the headers go nowhere else.
  const send: Fetch = async (target, init = {}) => {
    const headers = new Headers(own);
    for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
    const token = headers.has('authorization') ? undefined : await bearer.token();
    if (token) headers.set('authorization', `Bearer ${token}`);
    const isPost = init.method === 'POST';
    const response = await fetchUpTo(isPost ? MAX_MESSAGE_BYTES : Infinity, target, {
      ...init,
      headers,
    }).catch((error: unknown) => {
      if (!NEVER_CONNECTED.test(codeOf(error) ?? '')) throw error;
      return refuse(new Unreachable(`Nothing answers at ${url.host} (${codeOf(error)}).`));
    });
    const refusal = await refusalIn(response, isPost && (type === 'sse' || headers.has('mcp-session-id')));
    if (!refusal) return response;
    await response.body?.cancel();
    if (token && refusal instanceof Denied && refusal.challenge.error !== 'insufficient_scope') {
      bearer.rejected(token);
    }
    return refuse(refusal);
  };
  return type === 'sse'
    ? new SSEClientTransport(url, { fetch: send })
    : new StreamableHTTPClientTransport(url, { fetch: send });
}
