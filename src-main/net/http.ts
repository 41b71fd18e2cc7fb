// The one HTTP client. It follows no redirect, so a key goes only to the address it was meant for.
import { Agent, EnvHttpProxyAgent, request } from 'undici';
import type { Dispatcher } from 'undici';

export interface HttpRequest {
  method?: 'GET' | 'POST';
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
let proxied: Dispatcher | undefined;

export async function send(address: string, options: HttpRequest = {}): Promise<HttpResponse> {
  const url = new URL(address);
  return request(url, { ...options, dispatcher: isLoopback(url) ? direct : proxyAgent() });
}

/** Includes 0.0.0.0, which servers print as their address and which reaches this machine too. */
export function isLoopback({ hostname }: URL): boolean {
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

/** Made on first use, so that a mistyped proxy cannot get in the way of a local server. */
function proxyAgent(): Dispatcher {
  try {
    return (proxied ??= new EnvHttpProxyAgent(OPTIONS));
  } catch {
    throw new Error('HTTP_PROXY and HTTPS_PROXY must be URLs, such as http://proxy.example:3128');
  }
}
