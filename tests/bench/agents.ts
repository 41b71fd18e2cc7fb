// The programs whose steps are timed. All run on Electron's Node, each with a home of its own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { _electron } from '@playwright/test';
import { rgPath } from '@vscode/ripgrep';
import { environment, KEPT, REPOSITORY, scratchFolder } from './scratch.ts';
import type { Agent, Session, Started } from './session.ts';

const PROMPT = 'Go ahead.';
const PI = { name: '@mariozechner/pi-coding-agent', version: '0.73.1', folder: join(KEPT, 'pi') };
const PI_SCRIPT = join(PI.folder, 'node_modules', PI.name, 'dist', 'cli.js');
const PI_DEFAULT_TOOLS = ['read', 'bash', 'edit', 'write'];

function startScript(args: string[], cwd: string, env: Record<string, string>): Started {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = Promise.all([text(child.stderr), once(child, 'close')]);
  return {
    gone: ended.then(([said]) => Promise.reject(new Error(`${args[0]} ended: ${said}`))),
    stop() {
      child.kill();
      return ended;
    },
  };
}

export function sluiceHome(url: string, permissions: Record<string, string> = {}, servers = {}): string {
  const home = scratchFolder();
  const settings = {
    model: 'bench/scripted',
    providers: { bench: { base_url: url } },
    tools: { permissions, mcp_servers: servers },
  };
  writeFileSync(join(home, 'settings.json'), JSON.stringify(settings));
  return home;
}

/** Resolves once the page has a box to type a message in. */
export async function openWindow(args: string[], home: string) {
  // Chromium refuses to start its own sandbox as root.
  const switches = ['--disable-gpu', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const app = await _electron.launch({ args: [...args, ...switches], env: environment(home) });
  const page = await app.firstWindow();
  // Playwright's own waits poll ever more slowly, which would blur the time.
  const hasBox = `document.querySelector('textarea[aria-label="Message"]:enabled') !== null`;
  const patience = AbortSignal.timeout(30_000);
  while (!(await page.evaluate(hasBox).catch(() => false))) await setTimeout(5, null, { signal: patience });
  return { app, page };
}

export const sluiceCli: Agent = async ({ url, project, tool }) =>
  startScript(
    [join(REPOSITORY, 'bin', 'sluice.js'), 'run', PROMPT],
    project,
    environment(sluiceHome(url, Object.fromEntries(tool.split(' ').map((name) => [name, 'full'])))),
  );

async function prompt({ app, page }: Awaited<ReturnType<typeof openWindow>>): Promise<Started> {
  const message = page.getByRole('textbox', { name: 'Message' });
  await message.fill(PROMPT);
  await message.press('Enter');
  const gone = new Promise<never>((_, reject) =>
    app.once('close', () => reject(new Error('The window closed.'))),
  );
  return { gone, stop: () => app.close() };
}

export const sluiceWindow: Agent = async ({ url, project, tool }) =>
  prompt(await openWindow([REPOSITORY, project], sluiceHome(url, { [tool]: 'full' })));

/** Sends its message once these MCP servers have each listed `toolsEach` tools. */
export const sluiceWithServers =
  (names: string[], toolsEach: number): Agent =>
  async ({ url, project }) => {
    const args = [join(import.meta.dirname, 'idle-server.ts'), String(toolsEach)];
    const server = { command: process.execPath, args, env: { ELECTRON_RUN_AS_NODE: '1' } };
    const home = sluiceHome(url, {}, Object.fromEntries(names.map((name) => [name, server])));
    const window = await openWindow([REPOSITORY, project], home);
    const listed = `sluice.request('app.snapshot').then(({ settings }) => settings.tools.filter((tool) => tool.group).length)`;
    const signal = AbortSignal.timeout(90_000);
    while ((await window.page.evaluate(listed)) !== names.length * toolsEach)
      await setTimeout(250, null, { signal });
    return prompt(window);
  };

export const bareLoop: Agent = async ({ url, project }) =>
  startScript([join(import.meta.dirname, 'bare-loop.ts'), url], project, environment(scratchFolder()));

let piInstalled: boolean | undefined;

function installPi(): boolean {
  if (existsSync(PI_SCRIPT)) return true;
  console.error(`Installing pi in ${PI.folder}`);
  mkdirSync(PI.folder, { recursive: true });
  const command = `npm install --prefix . --ignore-scripts --loglevel error ${PI.name}@${PI.version}`;
  return spawnSync(command, { cwd: PI.folder, shell: true, stdio: ['ignore', 2, 2] }).status === 0;
}

/** Offline, so it fetches neither updates nor fd, which its `find` needs on the PATH. */
export const pi: Agent = async ({ url, project, tool }) => {
  if (!(piInstalled ??= installPi())) throw new Error('It could not be installed.');
  const home = scratchFolder();
  const provider = { baseUrl: url, api: 'openai-completions', apiKey: 'none', models: [{ id: 'scripted' }] };
  writeFileSync(join(home, 'models.json'), JSON.stringify({ providers: { bench: provider } }));
  const tools = [...new Set([...PI_DEFAULT_TOOLS, tool])].join();
  const { PATH, Path, ...env } = environment(home);
  return startScript([PI_SCRIPT, '--model', 'bench/scripted', '--tools', tools, '--print', PROMPT], project, {
    ...env,
    PATH: [dirname(rgPath), PATH ?? Path].join(delimiter),
    PI_CODING_AGENT_DIR: home,
    PI_OFFLINE: '1',
    PI_TELEMETRY: '0',
  });
};

/** No model and no loop: the time of the program alone, over the files that Sluice searches. */
export function bareRipgrep(project: string): Session {
  return {
    async step({ args }) {
      const { pattern } = args as { pattern: string };
      const started = performance.now();
      const child = spawn(rgPath, ['--no-config', '--hidden', '--glob=!.git', pattern, './'], {
        cwd: project,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const [matches, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
      return { ms: performance.now() - started, result: code === 1 ? 'No matches.' : matches };
    },
    async end() {},
  };
}
