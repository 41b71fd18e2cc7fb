// GitHub's own MCP server, ready to add.
import type { McpEntry } from '#main/store/mcp-settings.ts';
import type { GithubPreset } from '#preload/mcp.ts';
import { NoToken } from './errors.ts';
import type { Address, Command } from './launch.ts';
import type { ServerLog } from './log.ts';
import type { Bearer } from './remote.ts';

const TOKEN_VARIABLE = 'GITHUB_PERSONAL_ACCESS_TOKEN';
const TOKEN_SOURCES = [TOKEN_VARIABLE, 'GITHUB_TOKEN', 'GH_TOKEN'];

/** GitHub registers no clients by itself, and its browser flow needs the app's secret. The device flow does not. */
function oauthFor({ clientId, clientSecret }: GithubPreset): McpEntry['oauth'] {
  if (!clientId) return undefined;
  return {
    client_id: clientId,
    ...(clientSecret
      ? { client_secret: clientSecret, auth_url: 'https://github.com/login/oauth/authorize' }
      : { device_url: 'https://github.com/login/device/code' }),
    token_url: 'https://github.com/login/oauth/access_token',
    scopes: ['repo', 'read:org'],
  };
}

export function githubEntry(preset: GithubPreset): McpEntry {
  const { token, readOnly } = preset;
  const toolsets = preset.toolsets.join(',');
  const oauth = oauthFor(preset);
  const common = { preset: 'github', ...(oauth && { oauth }) } as const;
  if (preset.runs === 'hosted') {
    const headers = {
      ...(toolsets && { 'X-MCP-Toolsets': toolsets }),
      ...(readOnly && { 'X-MCP-Readonly': 'true' }),
      ...(token && { Authorization: `Bearer ${token}` }),
    };
    return { url: 'https://api.githubcopilot.com/mcp/', type: 'http', headers, ...common };
  }
  const options = {
    ...(toolsets && { GITHUB_TOOLSETS: toolsets }),
    ...(readOnly && { GITHUB_READ_ONLY: '1' }),
  };
  // By name only, since anyone on the machine can read a command line.
  const passed = [TOKEN_VARIABLE, ...Object.keys(options)].flatMap((name) => ['-e', name]);
  return {
    command: 'docker',
    args: ['run', '-i', '--rm', ...passed, 'ghcr.io/github/github-mcp-server'],
    env: { ...options, ...(token && { [TOKEN_VARIABLE]: token }) },
    ...common,
  };
}

/** A pasted token goes first, then one from signing in, then the environment's. */
export async function withGithubToken(
  { preset }: McpEntry,
  launch: Command | Address,
  account: Bearer,
  log: ServerLog,
): Promise<Command | Address> {
  if (preset !== 'github') return launch;
  const isPasted =
    'program' in launch ? launch.env[TOKEN_VARIABLE] : new Headers(launch.headers).has('authorization');
  if (isPasted) return launch;
  const signedIn = await account.token();
  const token = signedIn ?? TOKEN_SOURCES.map((name) => process.env[name]?.trim()).find(Boolean);
  if (!token)
    throw new NoToken(`GitHub needs a token. Paste one, sign in, or set one of ${TOKEN_SOURCES.join(', ')}.`);
  log.conceal(token);
  if ('program' in launch) return { ...launch, env: { ...launch.env, [TOKEN_VARIABLE]: token } };
  // A token from signing in is added to each request, so that it can be refreshed.
  return signedIn ? launch : { ...launch, headers: { ...launch.headers, authorization: `Bearer ${token}` } };
}
