// The one HTTP client. It follows no redirect, so a key goes only to the address it was meant for.
import { Agent, ProxyAgent, request } from 'undici';
import type { Dispatcher } from 'undici';
import { pinnedTo, type Route } from './route.ts';
import { proxyFor } from './user-proxy.ts';

export interface HttpRequest {
  method?: 'GET' | 'POST' | 'DELETE';
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  signal?: AbortSignal;
}

export type HttpResponse = Pick<Dispatcher.ResponseData, 'statusCode' | 'headers' | 'body'>;

/** A model on a CPU can read a long prompt for many minutes before it sends a byte. */
const LONGEST_SILENCE_MS = 30 * 60_000;

const OPTIONS: Agent.Options = {
  headersTimeout: LONGEST_SILENCE_MS,
  bodyTimeout: LONGEST_SILENCE_MS,
  // Outlasts a typical tool call or approval, so that the next request needs no new handshake.
  keepAliveTimeout: 50_000,
  maxResponseSize: 256 * 1024 * 1024,
  allowH2: false,
};

const direct = new Agent(OPTIONS);
const proxied = new Map<string, Dispatcher>();

/** With no `route`, the address is one that the user configured, and is taken on trust. */
export async function send(address: string, options: HttpRequest = {}, route?: Route): Promise<HttpResponse> {
  const url = new URL(address);
  const proxy = route ? route.proxy : await proxyFor(url);
  if (proxy || !route) return request(url, { ...options, dispatcher: proxy ? agentFor(proxy) : direct });
  // An agent of its own, since a pooled connection may lead to an address that this request did not check.
  const pinned = new Agent({ ...OPTIONS, connect: pinnedTo(route.addresses) });
  return request(url, { ...options, dispatcher: pinned }).finally(() => void pinned.close());
}

function agentFor({ href }: URL): Dispatcher {
  const agent = proxied.get(href) ?? new ProxyAgent({ ...OPTIONS, uri: href });
  proxied.set(href, agent);
  return agent;
}
