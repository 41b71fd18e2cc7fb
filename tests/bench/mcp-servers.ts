// The tool lists of real MCP servers. Each is installed outside the project, started with no network, and only listed.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { environment, KEPT, scratchFolder } from './scratch.ts';

interface Server {
  package: string;
  version: string;
  args?: string[];
  /** Variables that must hold something before it will start. */
  wants?: string[];
}

// prettier-ignore
const SERVERS: Record<string, Server> = {
  github: { package: '@modelcontextprotocol/server-github', version: '2025.4.8' },
  slack: { package: '@modelcontextprotocol/server-slack', version: '2025.4.25', wants: ['SLACK_BOT_TOKEN', 'SLACK_TEAM_ID'] },
  maps: { package: '@modelcontextprotocol/server-google-maps', version: '0.6.2', wants: ['GOOGLE_MAPS_API_KEY'] },
  filesystem: { package: '@modelcontextprotocol/server-filesystem', version: '2026.8.31', args: ['.'] },
  memory: { package: '@modelcontextprotocol/server-memory', version: '2026.8.31' },
  playwright: { package: '@playwright/mcp', version: '0.0.83' },
  notion: { package: '@notionhq/notion-mcp-server', version: '2.5.2' },
  devtools: { package: 'chrome-devtools-mcp', version: '1.11.0' },
  mongodb: { package: 'mongodb-mcp-server', version: '3.0.4' },
  kubernetes: { package: 'mcp-server-kubernetes', version: '4.1.7' },
  firecrawl: { package: 'firecrawl-mcp', version: '3.26.0', wants: ['FIRECRAWL_API_KEY'] },
  gitlab: { package: '@zereight/mcp-gitlab', version: '2.1.64', wants: ['GITLAB_PERSONAL_ACCESS_TOKEN'] },
  hubspot: { package: '@hubspot/mcp-server', version: '0.4.0', wants: ['PRIVATE_APP_ACCESS_TOKEN'] },
  git: { package: '@cyanheads/git-mcp-server', version: '2.15.3' },
  airtable: { package: 'airtable-mcp-server', version: '1.14.0', wants: ['AIRTABLE_API_KEY'] },
  charts: { package: '@antv/mcp-server-chart', version: '0.9.10' },
  circleci: { package: '@circleci/mcp-server-circleci', version: '0.20.0' },
  mobile: { package: '@mobilenext/mobile-mcp', version: '1.0.4' },
  mapbox: { package: '@mapbox/mcp-server', version: '0.14.0', wants: ['MAPBOX_ACCESS_TOKEN'] },
  pinecone: { package: '@pinecone-database/mcp', version: '0.3.0', wants: ['PINECONE_API_KEY'] },
  sentry: { package: '@sentry/mcp-server', version: '0.39.0', wants: ['SENTRY_ACCESS_TOKEN'] },
};

export const SERVER_NAMES = Object.keys(SERVERS);

async function listTools(folder: string, { package: name, version, args = [], wants = [] }: Server) {
  console.error(`Installing ${name} in ${folder}`);
  mkdirSync(folder, { recursive: true });
  const install = `npm install --prefix . --ignore-scripts --loglevel error ${name}@${version}`;
  spawnSync(install, { cwd: folder, shell: true, stdio: ['ignore', 2, 2] });
  const root = join(folder, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const script = join(root, typeof bin === 'string' ? bin : String(Object.values(bin)[0]));

  // Some servers contact their vendors as they start.
  const home = scratchFolder();
  const walls = [
    '--unshare-all',
    '--die-with-parent',
    '--ro-bind',
    '/',
    '/',
    '--dev',
    '/dev',
    '--proc',
    '/proc',
  ];
  const placeholders = Object.fromEntries(wants.map((variable) => [variable, 'none']));
  const transport = new StdioClientTransport({
    command: 'bwrap',
    args: [...walls, '--bind', home, home, '--chdir', home, process.execPath, script, ...args],
    env: { ...environment(home), ...placeholders, TMPDIR: home, ELECTRON_RUN_AS_NODE: '1' },
    stderr: 'ignore',
  });
  const client = new Client({ name: 'sluice-bench', version: '0' });
  try {
    await client.connect(transport);
    return (await client.listTools()).tools;
  } finally {
    await client.close();
  }
}

/** By server. Needs Linux and bubblewrap the first time; the lists are kept. */
export async function realToolLists(): Promise<Record<string, Tool[]>> {
  const lists: Record<string, Tool[]> = {};
  for (const [name, server] of Object.entries(SERVERS)) {
    const folder = join(KEPT, 'mcp', `${name}-${server.version}`);
    const kept = join(folder, 'tools.json');
    try {
      if (!existsSync(kept)) writeFileSync(kept, JSON.stringify(await listTools(folder, server)));
      lists[name] = JSON.parse(readFileSync(kept, 'utf8'));
    } catch (error) {
      console.error(`Skipping ${name}. ${String(error)}`);
    }
  }
  return lists;
}
