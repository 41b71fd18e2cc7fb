// Adding servers to the settings: typed in, pasted, or taken from another program.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { messageOf, UsageError } from '#main/common/errors.ts';
import { replaceSecrets } from '#main/store/mcp-secrets.ts';
import { mcpServerProblem, type McpEntry } from '#main/store/mcp-settings.ts';
import type { SettingsStore } from '#main/store/settings.ts';
import type { McpImport } from '#preload/mcp.ts';
import { parseServers, readServers, type Found } from './config-file.ts';
import { incomplete, targetOf } from './entry.ts';

export interface ImportSource {
  source: string;
  path: string;
}

export interface Importable extends McpImport {
  entry?: McpEntry;
}

/** Saves all or none. */
export function saveServers(
  settings: SettingsStore,
  servers: readonly { name: string; entry: McpEntry }[],
  { replace = false } = {},
): Promise<void> {
  return settings.change(({ tools }) => {
    const taken = new Set(replace ? [] : Object.keys(tools.mcp_servers));
    for (const { name, entry } of servers) {
      const problem = mcpServerProblem(name, entry)?.concat('.') ?? incomplete(entry);
      if (problem) throw new UsageError(`${name}: ${problem}`);
      if (taken.has(name)) throw new UsageError(`There is already a server called ${name}.`);
      taken.add(name);
    }
    return Object.fromEntries(servers.map(({ name, entry }) => [`tools.mcp_servers.${name}`, entry]));
  });
}

/** Returns their names. */
export async function savePasted(settings: SettingsStore, text: string, name?: string): Promise<string[]> {
  let found: Found[];
  try {
    found = parseServers(text, name);
  } catch (error) {
    throw new UsageError(`In the JSON, ${messageOf(error)}`);
  }
  if (found.length === 0) throw new UsageError('The JSON names no server. Each needs a command or a url.');
  const servers = found.map((server) => {
    if (!server.entry) throw new UsageError(`${server.name}: ${server.problem}`);
    return { name: found.length === 1 && name ? name : server.name, entry: server.entry };
  });
  await saveServers(settings, servers);
  return servers.map((server) => server.name);
}

function configFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA ?? join(homedir(), 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

/** The user's own files only. What a project holds would then run everywhere, so it must be named. */
function importSources(): ImportSource[] {
  return [
    { source: 'Claude Desktop', path: join(configFolder(), 'Claude', 'claude_desktop_config.json') },
    { source: 'Cursor', path: join(homedir(), '.cursor', 'mcp.json') },
    { source: 'VS Code', path: join(configFolder(), 'Code', 'User', 'mcp.json') },
    { source: 'VS Code', path: join(configFolder(), 'Code', 'User', 'settings.json') },
  ];
}

function targetWithoutSecrets(entry: McpEntry): string {
  const shown = structuredClone(entry);
  replaceSecrets(shown, () => '…');
  return targetOf(shown);
}

export function findImports(
  settings: SettingsStore,
  sources = importSources(),
): { servers: Importable[]; problems: string[] } {
  const saved = settings.read().values.tools.mcp_servers;
  const [servers, problems]: [Importable[], string[]] = [[], []];
  for (const { source, path } of sources) {
    try {
      for (const { name, entry, problem } of readServers(path)) {
        const earlier = servers.find((other) => other.name === name && !other.problem);
        const clash = Object.hasOwn(saved, name)
          ? 'Sluice already has a server of this name.'
          : earlier && `${earlier.source} has a server of this name too.`;
        servers.push({
          source,
          path,
          name,
          entry,
          target: entry ? targetWithoutSecrets(entry) : '',
          problem: problem ?? clash,
        });
      }
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return { servers, problems };
}
