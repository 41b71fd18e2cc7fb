// The secrets in an MCP server's entry: which they are, and what stands in their place.
import { createHmac, randomBytes } from 'node:crypto';
import { looksSecret } from '#main/common/secret-names.ts';
import type { McpEntry } from './mcp-settings.ts';

type Replace = (secret: string) => string;

/** Stands in the file where a secret was, so that the entry still shows what the server gets. */
const REFERENCE = /\$\{secret:(\w+)\}/g;
const ONLY_VARIABLES = /^((Bearer|Basic|token) )?(\$\{(?![^}]*:-[^}])[^}]+\})*$/i;
const WELL_KNOWN_TOKEN = /^(Bearer |sk[-_]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|eyJ)/;
const SALT = randomBytes(16);

export const secretKeyOf = (id: string): string => `mcp.secret.${id}`;

export const withoutReferences = (text: string): string => text.replace(REFERENCE, '…');

export function secretKeysIn(json: string): string[] {
  return Array.from(json.matchAll(REFERENCE), ([, id = '']) => secretKeyOf(id));
}

export function isSecretValue(name: string, value: string): boolean {
  const isPlain = ONLY_VARIABLES.test(value) || /^(true|false)$/i.test(value);
  return !isPlain && (looksSecret(name, value) || WELL_KNOWN_TOKEN.test(value));
}

/** Stricter than for a variable: `--token-file` and `--sort-key` name no secret. */
const SECRET_WORD = String.raw`(?:token|secret|password|(?:api|access|secret)[-_]?key|authorization)`;
const SECRET_OPTION = new RegExp(String.raw`^--(?!no-)(?:[\w-]*${SECRET_WORD}|key)$`, 'i');
/** After `?key=`, `--api-key=`, `API_KEY=` or `Authorization: Bearer `, and as the password of a URL. */
const SECRET_WITHIN = new RegExp(
  String.raw`(?<=(?:${SECRET_WORD}|[?&]key)(?:=|: (?!Bearer |Basic )|: ?(?:Bearer|Basic) ))(?![/.~])[^\s&#"'$;{}]{6,}(?=$|[\s&#"';])|(?<=://[^/@\s:]*:)[^/@\s$]+(?=@)`,
  'gi',
);
const WHOLE_SECRET = /^(?![-/.~]|\w:[\\/])[^\s$]{6,}$/;
const LONG_TOKEN = /^(sk[-_]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|eyJ)[\w.-]{30,}$/;

function replaceInValues(values: unknown, isSecret: typeof isSecretValue, replace: Replace): void {
  if (typeof values !== 'object' || values === null) return;
  for (const [name, value] of Object.entries(values))
    if (typeof value === 'string' && isSecret(name, value)) Object.assign(values, { [name]: replace(value) });
}

function replaceInArgs(args: unknown[], replace: Replace): unknown[] {
  return args.map((arg, index) => {
    if (typeof arg !== 'string') return arg;
    const followsOption = SECRET_OPTION.test(String(args[index - 1])) && WHOLE_SECRET.test(arg);
    return followsOption || LONG_TOKEN.test(arg) ? replace(arg) : replaceWithin(arg, replace);
  });
}

/** A reference has the form of `secret:value` itself. */
const replaceWithin = (text: string, replace: Replace): string =>
  text
    .split(/(\$\{[^}]*\})/)
    .map((part, index) => (index % 2 ? part : part.replace(SECRET_WITHIN, (secret) => replace(secret))))
    .join('');

/** Replaces, in place, whatever looks secret in an entry. Its keys may not have been checked yet. */
export function replaceSecrets(entry: Partial<Record<keyof McpEntry, unknown>>, replace: Replace): void {
  replaceInValues(entry.env, isSecretValue, replace);
  replaceInValues(entry.headers, isSecretValue, replace);
  replaceInValues(
    entry.oauth,
    (name, value) => name === 'client_secret' && isSecretValue(name, value),
    replace,
  );
  if (Array.isArray(entry.args)) entry.args = replaceInArgs(entry.args, replace);
  if (typeof entry.url === 'string') entry.url = replaceWithin(entry.url, replace);
}

/** Puts a reference in the place of each secret, and adds the secret to `taken` by its key in the store. */
export function takeMcpSecrets(entry: object, taken: Map<string, string>): void {
  replaceSecrets(entry, (secret) => {
    // The same before and after the move, so that the entry does not seem to change. It tells nothing of the value.
    const id = createHmac('sha256', SALT).update(secret).digest('hex').slice(0, 10);
    taken.set(secretKeyOf(id), secret);
    return `\${secret:${id}}`;
  });
}
