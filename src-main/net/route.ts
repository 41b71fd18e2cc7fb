// From a URL to the addresses that may be dialled, for every request that a model caused.
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type TcpNetConnectOpts } from 'node:net';
import { unlessAborted } from '#main/common/abort.ts';
import { bareHost, isLocalHost, portOf } from './addresses.ts';
import { proxyFor } from './user-proxy.ts';

export interface Destination {
  host: string;
  port: number;
  /** This machine or a private network. */
  local: boolean;
}

export interface Route {
  /** The user's own, which resolves the name for itself. */
  proxy?: URL;
  /** Those that were checked. Without a proxy, connect to no other. */
  addresses: LookupAddress[];
}

/** Where only the proxy can resolve outside names, a look-up here may get no answer at all. */
const BEHIND_PROXY_MS = 2000;

export function destinationOf(url: URL): Destination {
  const host = bareHost(url);
  return { host, port: portOf(url), local: isLocalHost(host) };
}

async function resolve(host: string): Promise<LookupAddress[]> {
  const family = isIP(host);
  return family ? [{ address: host, family }] : lookup(host, { all: true });
}

/**
 * `permit` throws to refuse. It is asked about the name, and again if the name proves to be private.
 * With `resolvesItself`, another program will connect, and a name that is unknown here is its affair.
 */
export async function findRoute(
  url: URL,
  permit: (destination: Destination) => Promise<void>,
  { resolvesItself = false } = {},
): Promise<Route> {
  const destination = destinationOf(url);
  // Even looking a name up tells its owner something, so that too waits for a yes.
  await permit(destination);
  const proxy = await proxyFor(url);
  const found = unlessAborted(resolve(destination.host), proxy && AbortSignal.timeout(BEHIND_PROXY_MS));
  const addresses = await (proxy || resolvesItself ? found.catch(() => []) : found);
  if (!destination.local && addresses.some(({ address }) => isLocalHost(address)))
    await permit({ ...destination, local: true });
  return { proxy, addresses };
}

/** Socket options that use the addresses that were checked, and not those of a second look-up. */
export function pinnedTo(addresses: LookupAddress[]): Pick<TcpNetConnectOpts, 'autoSelectFamily' | 'lookup'> {
  return {
    autoSelectFamily: true,
    // Never at once: a connection that failed at once would find nobody listening for the error.
    lookup: (_host, _options, answer) => void setImmediate(answer, null, addresses),
  };
}
