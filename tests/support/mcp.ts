import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { startCore } from './core.ts';
import { packageScript } from './mcp-servers.ts';

export const ON_LOOPBACK = ['--import', pathToFileURL(join(import.meta.dirname, 'on-loopback.js')).href];
const ALLOW_ALL = [{ action: 'allow', tool: 'mcp__*' }];

/** A real core whose servers have been started and have settled. Their tools are allowed unless `tools` is given. */
export async function startWithServers(
  servers: object,
  { tools = { rules: ALLOW_ALL }, ...options }: Parameters<typeof startCore>[0] = {},
) {
  const core = startCore({ ...options, tools: { ...tools, mcp_servers: servers } });
  core.mcp.start(core.workspace);
  await core.gate.registry.settled();
  return {
    ...core,
    server: (name: string, workspace = core.workspace) =>
      core.mcp.view(workspace).servers.find((server) => server.name === name)!,
    connection: (name: string) => core.mcp.find(core.workspace, name),
    toolNames: (workspace = core.workspace) =>
      core.gate.registry.allIn(workspace).flatMap(({ name, category }) => (category === 'MCP' ? name : [])),
    /** The oldest open question, once there is one. */
    async nextQuestion() {
      const open = () => core.questions.find(({ closed }) => !closed.aborted);
      await expect.poll(open, { interval: 5 }).toBeDefined();
      return open()!;
    },
  };
}

/** The real server-everything, over HTTP. */
export async function everythingOver(transport: 'streamableHttp' | 'sse', port = 0) {
  const child = spawn('node', [...ON_LOOPBACK, packageScript('server-everything'), transport], {
    env: { ...process.env, PORT: String(port) },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  let said = '';
  child.stderr.on('data', (chunk) => (said += chunk));
  await expect.poll(() => said, { interval: 10 }).toContain('On loopback');
  const chosen = Number(/On loopback: (\d+)/.exec(said)![1]);
  return { port: chosen, url: `http://127.0.0.1:${chosen}/${transport === 'sse' ? 'sse' : 'mcp'}`, kill };
}

/** What a browser does for a user who agrees at once: follows the page's redirect back to Sluice. */
export async function visit({ url }: { url: string }) {
  await (await fetch(url)).text();
}
