// From the text of settings.json to settings, with the line of whatever is wrong.
import { deleteProperty, getProperty, setProperty } from 'dot-prop';
import { findNodeAtLocation, parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { UsageError } from '#main/common/errors.ts';
import { mcpServerProblem } from './mcp-settings.ts';
import { keyPath, parseSettingValue, schemaAt, settingsSchema, type Settings } from './settings-schema.ts';

export type Json = Record<string, unknown>;

export function isJsonObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function describeSyntaxError(text: string): string {
  if (text.trim() === '') return 'line 1: the file is empty; it needs at least {}';
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return 'line 1: the file must hold one JSON object';
  const before = text.slice(0, first.offset).trimEnd();
  if (before.endsWith(',') && /[}\]]/.test(text.charAt(first.offset))) {
    return `line ${lineAt(text, before.length)}: a comma follows the last item`;
  }
  const code = printParseErrorCode(first.error);
  const cause =
    code === 'InvalidCommentToken' ? 'JSON has no comments' : code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  return `line ${lineAt(text, first.offset)}: ${cause}`;
}

export function parseJsonObject(text: string): Json {
  try {
    const value: unknown = JSON.parse(text);
    if (isJsonObject(value)) return value;
  } catch {
    // JSON.parse quotes the text around a mistake, which may be a key; the description below does not.
  }
  throw new UsageError(`settings.json, ${describeSyntaxError(text)}.`);
}

/** What is wrong with each MCP server that cannot be used. One of them must not stop everything else. */
export function brokenServers(json: Json): Map<string, string> {
  const servers: unknown = getProperty(json, 'tools.mcp_servers');
  const problems = Object.entries(isJsonObject(servers) ? servers : {}).flatMap(([name, entry]) => {
    const problem = mcpServerProblem(name, entry);
    return problem ? [[name, problem] as const] : [];
  });
  return new Map(problems);
}

/** Checks settings and fills in defaults. `text`, their source, gives an error its line. */
export function validate(json: Json, text?: string): Settings {
  const usable = structuredClone(json);
  for (const name of brokenServers(json).keys()) deleteProperty(usable, ['tools', 'mcp_servers', name]);
  const result = settingsSchema.safeParse(usable);
  if (result.success) return result.data;
  const { path = [], message = '' } = result.error.issues[0] ?? {};
  const problem = `${path.join('.')}: ${message}.`;
  const tree = text === undefined ? undefined : parseTree(text);
  if (text === undefined || !tree) throw new UsageError(problem);
  const segments = path as (string | number)[];
  const node = findNodeAtLocation(tree, segments) ?? findNodeAtLocation(tree, segments.slice(0, -1));
  throw new UsageError(`settings.json, line ${lineAt(text, node?.offset ?? 0)}: ${problem}`);
}

/** Every key below `json` with its value, parents first. */
export function* walk(json: Json, parents: string[] = []): Generator<[path: string[], value: unknown]> {
  for (const [key, value] of Object.entries(json)) {
    yield [[...parents, key], value];
    if (isJsonObject(value)) yield* walk(value, [...parents, key]);
  }
}

/** Keys that mean nothing to this version. They are kept, but may well be typing mistakes. */
export function unknownKeys(json: Json): string[] {
  return [...walk(json)]
    .filter(([path]) => path[0] !== '$schema' && !schemaAt(path) && schemaAt(path.slice(0, -1)))
    .map(([path]) => path.join('.'));
}

/** SLUICE_TOOLS__SHELL_TIMEOUT=120 gives { "tools.shell_timeout": 120 }. */
export function overridesIn(env: NodeJS.ProcessEnv): Json {
  const overrides: Json = {};
  for (const [name, value] of Object.entries(env)) {
    if (!name.startsWith('SLUICE_') || !value) continue;
    // An MCP tool's name holds `__` itself, so nothing is split after `permissions`.
    const key = name
      .slice('SLUICE_'.length)
      .toLowerCase()
      .replace(/(?<!permissions__.*)__/g, '.');
    if (schemaAt(keyPath(key))) overrides[key] = parseSettingValue(key, value);
  }
  return overrides;
}

export function withOverrides(json: Json, overrides: Json): Settings {
  const merged = structuredClone(json);
  for (const [key, value] of Object.entries(overrides)) setProperty(merged, keyPath(key), value);
  try {
    return validate(merged);
  } catch (error) {
    throw new UsageError(`A SLUICE_ environment variable is wrong. ${(error as Error).message}`);
  }
}
