// A server's entry as the text of a form, and back. Keys that the form lacks are kept.
import type { McpEntryView } from '#preload/mcp.ts';

export interface Draft {
  kind: 'command' | 'detect' | 'http' | 'sse';
  command: string;
  args: string;
  env: string;
  cwd: string;
  url: string;
  headers: string;
  timeout: string;
  allowedTools: string;
  clientId: string;
  clientSecret: string;
  authUrl: string;
  tokenUrl: string;
  scopes: string;
  redirectPort: string;
}

const joinPairs = (pairs: McpEntryView['env'], separator: string): string =>
  Object.entries(pairs ?? {})
    .map(([name, value]) => `${name}${separator}${value}`)
    .join('\n');

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

function splitPairs(text: string, form: RegExp, mistake: string): Record<string, string> {
  const pairs = linesOf(text).map((line, index) => {
    const [, name, value = ''] = form.exec(line) ?? [];
    if (!name) throw new Error(`${mistake}, and line ${index + 1} is not.`);
    return [name, value.replace(/^(["'])(.*)\1$/, '$2')];
  });
  return Object.fromEntries(pairs);
}

function withoutEmpty<Value extends object>(value: Value): Value {
  const isEmpty = (each: unknown): boolean =>
    each === undefined || each === '' || (typeof each === 'object' && Object.keys(each ?? {}).length === 0);
  return Object.fromEntries(Object.entries(value).filter(([, each]) => !isEmpty(each))) as Value;
}

export function toDraft(entry: McpEntryView): Draft {
  const { oauth = {}, type } = entry;
  return {
    kind: !entry.url ? 'command' : !type ? 'detect' : type === 'sse' ? 'sse' : 'http',
    command: entry.command ?? '',
    args: entry.args?.join('\n') ?? '',
    env: joinPairs(entry.env, '='),
    cwd: entry.cwd ?? '',
    url: entry.url ?? '',
    headers: joinPairs(entry.headers, ': '),
    timeout: String(entry.timeout ?? ''),
    allowedTools: entry.allowed_tools?.join(', ') ?? '',
    clientId: oauth.client_id ?? '',
    clientSecret: oauth.client_secret ?? '',
    authUrl: oauth.auth_url ?? '',
    tokenUrl: oauth.token_url ?? '',
    scopes: [oauth.scopes ?? []].flat().join(' '),
    redirectPort: String(oauth.redirect_port ?? ''),
  };
}

export function toEntry(draft: Draft, saved: McpEntryView): McpEntryView {
  const { enabled, preset } = saved;
  // Lines cannot hold every value, such as an empty argument, so what was not edited is not read back.
  const before = toDraft(saved);
  const common = {
    enabled,
    preset,
    timeout: draft.timeout ? Number(draft.timeout) : undefined,
    allowed_tools: draft.allowedTools.match(/[^\s,]+/g) ?? [],
  };
  if (draft.kind === 'command') {
    return withoutEmpty({
      command: draft.command.trim(),
      args: draft.args === before.args ? saved.args : linesOf(draft.args),
      env:
        draft.env === before.env
          ? saved.env
          : splitPairs(draft.env, /^(?:export )?([^=\s]+)\s*=\s*(.*)$/, 'Each variable must be NAME=value'),
      env_file: saved.env_file,
      cwd: draft.cwd.trim(),
      oauth: preset && saved.oauth,
      ...common,
    });
  }
  return withoutEmpty({
    url: draft.url.trim(),
    type: draft.kind === 'detect' ? undefined : draft.kind,
    headers: splitPairs(draft.headers, /^([\w-]+)\s*:\s*(.*)$/, 'Each header must be Name: value'),
    oauth: withoutEmpty({
      client_id: draft.clientId.trim(),
      client_secret: draft.clientSecret.trim(),
      auth_url: draft.authUrl.trim(),
      token_url: draft.tokenUrl.trim(),
      device_url: saved.oauth?.device_url,
      scopes: draft.scopes.match(/[^\s,]+/g) ?? [],
      redirect_port: draft.redirectPort ? Number(draft.redirectPort) : undefined,
    }),
    ...common,
  });
}
