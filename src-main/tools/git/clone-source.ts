// Reads a clone's source once, and spells it so that git cannot take it for another.
import { fileURLToPath } from 'node:url';
import { UsageError } from '#main/common/errors.ts';

export interface Remote {
  host: string;
  /** Without a web user or password, so it may be shown and saved. */
  url: string;
  /** With them, if it had any. */
  withCredentials?: string;
}

const WEB = ['https:', 'http:'];
const HOST = /^(\w[\w.-]*|\[[\da-f:]+\])$/;
const SSH_USER = /^(\w[\w.-]*)?$/;
/** Git decodes the path and then looks for a bracketed host in it; a server could take `-` for an option. */
const PLAIN_PATH = /^(?!\/?-)[\w./~+ -]+$/;
const SCP_LIKE = /^(?:([^@/:]*)@)?(\[[^\]]*\]|[^/:\\]{2,}):(.*)$/s;

/** Never repeats the URL, which may hold a password. */
const unusable = (): UsageError =>
  new UsageError(
    'url must be a folder, or a plain https, http, ssh or git address such as https://example.com/a/b.git.',
  );

/** As the system would read it, so that 0x7f.1 is 127.0.0.1. */
function plainHost(spelt: string): string {
  const host = HOST.test(spelt.toLowerCase()) ? URL.parse(`http://${spelt}`)?.hostname : undefined;
  if (!host) throw unusable();
  return host;
}

function fromUrl(url: URL): Remote {
  const host = plainHost(url.hostname);
  if (url.search || url.hash) throw unusable();
  if (WEB.includes(url.protocol)) {
    const plain = url.origin + url.pathname;
    return { host, url: plain, withCredentials: url.username || url.password ? url.href : undefined };
  }
  const userFits = url.protocol === 'ssh:' ? SSH_USER.test(url.username) : !url.username;
  const pathFits = PLAIN_PATH.test(url.pathname.replaceAll('%20', ' '));
  if (!['ssh:', 'git:'].includes(url.protocol) || !userFits || url.password || !pathFits) throw unusable();
  url.hostname = host;
  return { host, url: url.href };
}

export function parseSource(source: string): Remote | { path: string } {
  if (/^-|^[\w+.-]*::|\p{Cc}/u.test(source)) throw unusable();
  if (source.includes('://')) {
    const url = URL.parse(source);
    if (!url || (url.protocol === 'file:' && url.host)) throw unusable();
    return url.protocol === 'file:' ? { path: fileURLToPath(url) } : fromUrl(url);
  }
  const [, user = '', spelt, path = ''] = SCP_LIKE.exec(source) ?? [];
  if (spelt === undefined) return { path: source };
  if (!SSH_USER.test(user) || !PLAIN_PATH.test(path)) throw unusable();
  const host = plainHost(spelt);
  return { host, url: `${user && `${user}@`}${host}:${path}` };
}
