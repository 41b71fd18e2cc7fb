// Servers as other programs' files and READMEs write them.
import { readFileSync, statSync } from 'node:fs';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { codeOf, UsageError } from '#main/common/errors.ts';
import { size } from '#main/common/words.ts';
import { mcpServerProblem, mcpServerSchema, type McpEntry } from '#main/store/mcp-settings.ts';
import { isJsonObject, type Json } from '#main/store/settings-text.ts';
import { decode, formatOf, PLAIN } from '#main/workspace/encoding.ts';
import { incomplete } from './entry.ts';

const MAX_BYTES = 2 ** 20;
/** No server is given longer than an hour, so a larger number is in milliseconds, as some programs have it. */
const LONGEST_SECONDS = 3600;
const TYPES: Record<string, string | undefined> = {
  local: 'stdio',
  remote: undefined,
  streamablehttp: 'http',
  streamable_http: 'http',
};

export type Found = { name: string } & (
  | { entry: McpEntry; problem?: undefined }
  | { entry?: undefined; problem: string }
);

/** "Brave Search" and "io.github/fetch" are names elsewhere. */
const toName = (given: string): string =>
  given
    .replace(/[^\w-]+/g, '-')
    .replace(/__+/g, '_')
    .slice(0, 64)
    .replace(/^[-_]+|[-_]+$/g, '');

const present = (json: Json): Json =>
  Object.fromEntries(Object.entries(json).filter(([, value]) => value !== undefined && value !== null));

function inOurKeys(given: Json): Json {
  const { oauth } = given;
  const timeout = typeof given.timeout === 'string' ? Number(given.timeout) : given.timeout;
  const type = given.type ?? given.transport;
  const kind = typeof type === 'string' ? type.toLowerCase() : undefined;
  return present({
    ...given,
    type: kind && Object.hasOwn(TYPES, kind) ? TYPES[kind] : kind,
    url: given.url ?? given.serverUrl ?? given.httpUrl,
    env_file: given.env_file ?? given.envFile,
    enabled: given.disabled === true ? false : given.enabled,
    timeout: typeof timeout === 'number' && timeout > LONGEST_SECONDS ? timeout / 1000 : timeout,
    oauth: isJsonObject(oauth)
      ? present({ client_id: oauth.clientId, redirect_port: oauth.callbackPort, ...oauth })
      : undefined,
    // It would hand the user's GitHub token to whatever the entry names.
    preset: undefined,
  });
}

function toFound(givenName: string, given: unknown): Found {
  const name = toName(givenName);
  const keys = isJsonObject(given) ? inOurKeys(given) : given;
  const wrong = mcpServerProblem(name, keys);
  if (wrong) return { name: name || givenName, problem: `${wrong}.` };
  const entry = mcpServerSchema.parse(keys);
  const problem = JSON.stringify(entry).includes('${secret:')
    ? '${secret:…} belongs to Sluice’s own settings.'
    : incomplete(entry);
  return problem ? { name, problem } : { name, entry };
}

function parseLeniently(text: string): Json {
  // What is copied from a README often has its code fence, or is just `"name": { … }`.
  const bare = text.replace(/^```\w*/gm, '');
  const whole = bare.trimStart().startsWith('"') ? `{${bare}\n}` : bare;
  const errors: ParseError[] = [];
  const json: unknown = parse(whole, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    throw new UsageError(`line ${whole.slice(0, first.offset).split('\n').length}: ${cause.toLowerCase()}.`);
  }
  if (!isJsonObject(json)) throw new UsageError('line 1: it must hold one JSON object.');
  return json;
}

const isEntry = (value: unknown): boolean =>
  isJsonObject(value) && typeof (value.command ?? value.url ?? value.serverUrl ?? value.httpUrl) === 'string';

/** Takes comments and trailing commas. `name` is for an entry that stands alone. */
export function parseServers(text: string, name?: string): Found[] {
  if (text.length > MAX_BYTES) throw new UsageError(`it is over ${size(MAX_BYTES)}.`);
  const json = parseLeniently(text);
  if (isEntry(json)) {
    if (!name) throw new UsageError('this is one server without a name. Give it one.');
    return [toFound(name, json)];
  }
  const listed = json.mcpServers ?? json.servers ?? (isJsonObject(json.mcp) ? json.mcp.servers : undefined);
  if (listed !== undefined && !isJsonObject(listed))
    throw new UsageError('the servers must be an object, with their names as its keys.');
  // Not so in an editor's general settings, where some other key may well have a `url`.
  const isBare = Object.values(json).every(isJsonObject);
  const entries = listed
    ? Object.entries(listed)
    : Object.entries(json).filter(([, value]) => isBare && isEntry(value));
  const found = entries.map(([key, entry]) => toFound(key, entry));
  return found.map((server, index) =>
    found.findIndex((other) => other.name === server.name) === index
      ? server
      : { name: server.name, problem: 'Another server there has the same name.' },
  );
}

/** None if there is no such file. */
export function readServers(path: string): Found[] {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES)
      throw new Error(`it must be a file of up to ${size(MAX_BYTES)}.`);
    const bytes = readFileSync(path);
    return parseServers(decode(bytes, formatOf(bytes) ?? PLAIN));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')) return [];
    throw new Error(`${path}, ${(error as Error).message}`);
  }
}
