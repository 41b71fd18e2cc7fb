// Which proxy of the user's, if any, a request goes through.
import { bareHost, isLoopback, portOf } from './addresses.ts';

/** Answers as a proxy auto-configuration script does: "PROXY host:port; DIRECT". */
type SystemProxy = (url: string) => Promise<string>;

const SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS5: 'socks5' };

let systemProxy: SystemProxy | undefined;

/** Only the window can read the system's setting. The variables go before it. */
export function followSystemProxy(resolve: SystemProxy | undefined): void {
  systemProxy = resolve;
}

const variable = (name: string): string => process.env[name] ?? process.env[name.toUpperCase()] ?? '';

/** As curl reads NO_PROXY: a name covers the hosts below it too. */
function isExempt(url: URL): boolean {
  const host = bareHost(url);
  const spellings = [host, `${url.hostname}:${portOf(url)}`, url.hostname].map((name) => `.${name}`);
  return (
    variable('no_proxy')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? []
  ).some(
    (entry) => entry === '*' || spellings.some((name) => name.endsWith(`.${entry.replace(/^\*?\./, '')}`)),
  );
}

function parseProxy(address: string): URL {
  const proxy = URL.parse(
    address.includes('://') ? address.replace(/^socks5h/, 'socks5') : `http://${address}`,
  );
  if (proxy && Object.values(SCHEMES).includes(proxy.protocol.slice(0, -1))) return proxy;
  throw new Error('HTTP_PROXY and HTTPS_PROXY must be URLs, such as http://proxy.example:3128');
}

/** A script of the system's may look the name up, so call this only for a request that is allowed. */
export async function proxyFor(url: URL): Promise<URL | undefined> {
  if (isLoopback(url) || isExempt(url)) return undefined;
  const named =
    (url.protocol === 'https:' && variable('https_proxy')) || variable('http_proxy') || variable('all_proxy');
  if (named) return parseProxy(named);
  const [kind = 'DIRECT', address] = (await systemProxy?.(url.origin))?.split(/[\s;]+/) ?? [];
  if (kind === 'DIRECT') return undefined;
  if (!SCHEMES[kind]) throw new Error(`The system's proxy is of a kind (${kind}) that Sluice cannot use.`);
  return parseProxy(`${SCHEMES[kind]}://${address}`);
}
