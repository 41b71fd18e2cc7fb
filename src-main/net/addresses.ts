import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';

/** Nothing in these is on the public internet. The list also matches IPv4 addresses that are mapped into IPv6. */
const LOCAL_RANGES = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
  '::/96',
  '64:ff9b:1::/48',
  'fc00::/7',
  'fe80::/9',
  'ff00::/8',
];

/** A name with no dot is completed by the local network's own search domains. */
const LOCAL_NAME = /^[^.]*$|\.(localhost|local|internal|home\.arpa)$/;

const familyOf = (address: string): 'ipv4' | 'ipv6' => (address.includes(':') ? 'ipv6' : 'ipv4');

const local = new BlockList();
for (const range of LOCAL_RANGES) {
  const [address = '', bits] = range.split('/');
  local.addSubnet(address, Number(bits), familyOf(address));
}

/**
 * Whether an address, or a name as a URL gives it, is on this machine or a private network. Looks nothing
 * up, so check the addresses that a name resolves to as well.
 */
export function isLocalHost(host: string): boolean {
  const plain = host.toLowerCase().replace(/^\[|\]$|\.$|%.*/g, '');
  return isIP(plain) ? local.check(plain, familyOf(plain)) : LOCAL_NAME.test(plain);
}

/** Includes 0.0.0.0, which servers print as their address and which reaches this machine too. */
export function isLoopback({ hostname }: URL): boolean {
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);
}

/** Without the brackets of an IPv6 address. */
export const bareHost = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

export const portOf = (url: URL): number => Number(url.port) || (url.protocol === 'http:' ? 80 : 443);

/** The user and password of a URL as a header's value, if it has any. */
export function basicCredentials({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
}
