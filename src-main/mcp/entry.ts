// A server as configured, and how it is shown.
import { looksSecret, passwordInUrl } from '#main/common/secret-names.ts';
import { withoutReferences } from '#main/store/mcp-secrets.ts';
import type { McpEntry } from '#main/store/mcp-settings.ts';

export const DEFAULT_TIMEOUT = 60;

export interface Configured {
  name: string;
  entry: McpEntry;
  /** The workspace whose .mcp.json names it. Empty for a server in the settings. */
  project: string;
  /** Set if it serves one workspace only: a project's server, or one that names `${workspaceFolder}`. */
  workspace?: string;
}

/** What keeps an entry with valid keys from being a server, if anything. */
export function incomplete({ command, url, type, oauth = {} }: McpEntry): string | undefined {
  if (command && url) return 'It has both a command and a url; keep one.';
  if (!command && !url) return 'It needs a command or a url.';
  if (type && (type === 'stdio') !== Boolean(command))
    return `The type ${type} needs ${command ? 'a url' : 'a command'}.`;
  const named = oauth.auth_url ?? oauth.device_url;
  if (Boolean(named) !== Boolean(oauth.token_url)) return 'oauth.token_url goes with auth_url or device_url.';
  return named && !oauth.client_id ? 'oauth needs a client_id.' : undefined;
}

const quoted = (word: string): string => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word));

function withoutPassword(text: string): string {
  const password = passwordInUrl(text);
  return password && /^[\w%.~!+=-]+$/.test(password) ? text.replace(`:${password}@`, ':…@') : text;
}

export function targetOf({ command, args = [], url = '' }: McpEntry): string {
  const words = command
    ? [args.length > 0 ? quoted(command) : command, ...args.map(String).map(quoted)]
    : [url];
  return withoutReferences(words.map(withoutPassword).join(' '));
}

/** Only a plain token is hidden: the user must see anything that could steer the program. */
function shownValue(name: string, value: string): string {
  const isToken = looksSecret(name) && /^(Bearer |Basic )?[\w.~+=-]+$/.test(value);
  return isToken || value.startsWith('${secret:') ? '(hidden)' : withoutPassword(value);
}

export function detailsOf({ env = {}, headers = {}, env_file, cwd, oauth = {} }: McpEntry): string[] {
  return [
    ...Object.entries(env).map(([name, value]) => `${name}=${shownValue(name, String(value))}`),
    ...Object.entries(headers).map(([name, value]) => `${name}: ${shownValue(name, String(value))}`),
    ...(env_file ? [`variables from ${env_file}`] : []),
    ...(cwd ? [`in ${cwd}`] : []),
    // Variables are filled in here too, and sent to the server's sign-in.
    ...(['client_id', 'client_secret'] as const).flatMap((key) =>
      oauth[key] ? `oauth.${key}: ${shownValue(key, oauth[key])}` : [],
    ),
    ...[oauth.auth_url, oauth.device_url, oauth.token_url].flatMap((url) =>
      url ? `signs in at ${url}` : [],
    ),
  ];
}
