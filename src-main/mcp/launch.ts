// From an entry to what is really started or dialled: variables and secrets filled in.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { parseEnv } from 'node:util';
import { passwordInUrl } from '#main/common/secret-names.ts';
import { commandEnvironment, userEnvironment } from '#main/shell/environment.ts';
import { isSecretValue, replaceSecrets, secretKeyOf, secretKeysIn } from '#main/store/mcp-secrets.ts';
import type { McpEntry } from '#main/store/mcp-settings.ts';
import type { SettingsStore } from '#main/store/settings.ts';
import { expandHome } from '#main/workspace/paths.ts';
import { incomplete, type Configured } from './entry.ts';
import type { ServerLog } from './log.ts';

export interface Command {
  program: string;
  args: string[];
  cwd: string;
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
}

export interface Address {
  url: URL;
  headers: Record<string, string>;
  type: McpEntry['type'];
}

const VARIABLE = /\$\{(?:(env|input|secret):(?!-))?([\w./-]+?)(?::-([^}]*))?\}/g;

export type Expand = (text: string | number | boolean) => string;

/** Fills in `${…}`, and tells the log of every secret that it hands out. */
export async function expanderFor(
  server: Configured,
  settings: SettingsStore,
  log: ServerLog,
): Promise<Expand> {
  const { entry, project, workspace } = server;
  const secrets = new Map<string, string | undefined>();
  for (const key of project ? [] : secretKeysIn(JSON.stringify(entry)))
    secrets.set(key, await settings.secret(key));
  const variables = await userEnvironment();
  const places: Record<string, string | undefined> = {
    userHome: homedir(),
    workspaceFolder: workspace,
    workspaceFolderBasename: workspace && basename(workspace),
    pathSeparator: sep,
    '/': sep,
  };

  function valueOf(kind: string | undefined, name: string, fallback: string | undefined): string {
    if (kind === 'input')
      throw new Error(
        `Its entry asks for \${input:${name}}. Edit it, and put the value or a variable there.`,
      );
    if (kind === 'secret') {
      const secret = secrets.get(secretKeyOf(name));
      if (secret === undefined)
        throw new Error('One of its secrets is not in the secret store. Enter it again.');
      const filled = secret.replace(VARIABLE, (whole, _, variable: string) => variables[variable] ?? whole);
      log.conceal(passwordInUrl(filled) ?? filled);
      return filled;
    }
    const known = kind === undefined && Object.hasOwn(places, name) ? places[name] : variables[name];
    const value = known || (fallback ?? known);
    if (value === undefined)
      throw new Error(`The variable ${name} is not set. Set it, or give a default: \${${name}:-value}.`);
    if (isSecretValue(name, value)) log.conceal(passwordInUrl(value) ?? value);
    return value;
  }
  return (text) =>
    String(text).replace(VARIABLE, (_, kind, name: string, fallback) => valueOf(kind, name, fallback));
}

/** Some programs take a whole line as `command`. A path, which may hold spaces, is left as it is. */
function wordsOf({ command = '', args = [] }: McpEntry): (string | number | boolean)[] {
  if (args.length > 0 || !/^[\w.-]+ /.test(command)) return [command, ...args];
  return Array.from(
    command.matchAll(/"([^"]*)"|'([^']*)'|\S+/g),
    ([word, one, other]) => one ?? other ?? word,
  );
}

/** `fetch` would leave out a user and password that are in the address. */
function basicLoginOf({ username, password }: URL): McpEntry['headers'] {
  const login = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  return username || password ? { Authorization: `Basic ${login}` } : {};
}

export async function launchFor(
  { entry, project }: Configured,
  expand: Expand,
  log: ServerLog,
): Promise<Command | Address> {
  const problem = incomplete(entry);
  if (problem) throw new Error(problem);
  // A project's file holds its secrets as they are.
  replaceSecrets(structuredClone({ args: entry.args, url: entry.url }), (secret) => {
    log.conceal(secret);
    return secret;
  });
  const filled = (values: McpEntry['env'] = {}): Record<string, string> => {
    const pairs = Object.entries(values).map(([name, value]) => [name, expand(value)] as const);
    for (const [name, value] of pairs)
      if (isSecretValue(name, value)) log.conceal(passwordInUrl(value) ?? value);
    return Object.fromEntries(pairs);
  };
  if (entry.url) {
    const url = URL.parse(expand(entry.url));
    if (!url || !/^https?:$/.test(url.protocol)) throw new Error('Its url is not an http or https address.');
    const headers = filled({ ...basicLoginOf(url), ...entry.headers });
    url.username = url.password = '';
    return { url, headers, type: entry.type };
  }

  // Never in a project unless it is the project's own: `npx` and `python -m` would run what they find there.
  const toPath = (text: string): string => resolve(project || homedir(), expandHome(expand(text)));
  const fromFile = entry.env_file ? parseEnv(await readFile(toPath(entry.env_file), 'utf8')) : {};
  const own = filled({ ...(fromFile as Record<string, string>), ...entry.env });
  const [program = '', ...args] = wordsOf(entry).map(expand);
  const env = { ...(await commandEnvironment()), ...own };
  return { program: expandHome(program), args, cwd: toPath(entry.cwd ?? '.'), env };
}
