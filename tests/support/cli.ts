// Runs the built command line as a user would: a real process, on a temporary home and project.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { tempFolder, writeTree, type Tree } from './folders.ts';
import { startModelServer } from './model-server.ts';

export const REPOSITORY = join(import.meta.dirname, '..', '..');
export const BIN = join(REPOSITORY, 'bin', 'sluice.js');

interface Options {
  files?: Tree;
  /** The `tools` part of settings.json. */
  tools?: object;
  settings?: object;
}

interface RunOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** All of standard input. */
  input?: string;
}

const quote = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

export function setUpCli({ files = {}, tools = {}, settings = {} }: Options = {}) {
  const root = tempFolder({ 'home/': '', 'project/': '' });
  const [home, workspace] = [join(root, 'home'), join(root, 'project')];
  const settingsPath = join(home, 'settings.json');
  writeTree(workspace, files);
  writeFileSync(settingsPath, JSON.stringify({ ...settings, tools }));
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(SLUICE|ELECTRON|npm)_|_COLOR$/.test(name),
  );
  const baseEnv = { ...Object.fromEntries(inherited), SLUICE_HOME: home, SLUICE_LOCAL_SERVERS: '' };

  function startProgram(program: string, args: string[], { env, cwd = workspace }: RunOptions = {}) {
    const child = spawn(program, args, { cwd, env: { ...baseEnv, ...env }, detached: true });
    const seen = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (seen.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (seen.stderr += text));
    child.stdin.on('error', () => {});
    let over = false;
    const ended = once(child, 'close').then(([code]) => {
      over = true;
      return { code, ...seen };
    });
    /** Signals the launcher and all that it started, as a terminal does. */
    const killGroup = (signal: NodeJS.Signals) => process.kill(-child.pid!, signal);
    onTestFinished(() => {
      if (!over) killGroup('SIGKILL');
    });
    return { child, seen, ended, killGroup };
  }

  /** On the user's own `node`, and not the Electron that runs the tests. */
  const start = (args: string[], options?: RunOptions) => startProgram('node', [BIN, ...args], options);

  function run(args: string[], options: RunOptions = {}) {
    const { child, ended } = start(args, options);
    child.stdin.end(options.input);
    return ended;
  }

  return {
    root,
    home,
    workspace,
    settingsPath,
    startProgram,
    start,
    run,
    saved: () => JSON.parse(readFileSync(settingsPath, 'utf8')),
    read: (name: string) => readFileSync(join(workspace, name), 'utf8'),

    /** With `--json`. Fails unless standard output is one JSON value. */
    async json(args: string[], options?: RunOptions) {
      const { stdout, ...rest } = await run([...args, '--json'], options);
      return { ...rest, value: JSON.parse(stdout) };
    },

    /** On a terminal of its own, through util-linux's `script`. */
    terminal(args: string[]) {
      const command = `exec ${['node', BIN, ...args].map(quote).join(' ')}`;
      const { child, seen, ended } = startProgram('script', ['-qefc', command, '/dev/null'], {
        env: { NO_COLOR: '1', SHELL: '/bin/sh' },
      });
      let position = 0;
      return {
        ended,
        screen: () => seen.stdout,
        type: (keys: string) => void child.stdin.write(keys),
        /** Waits for text after whatever was last waited for. */
        async sees(text: string) {
          await expect.poll(() => seen.stdout.slice(position), { interval: 10 }).toContain(text);
          position = seen.stdout.indexOf(text, position) + text.length;
        },
      };
    },
  };
}

export async function setUpCliWithModel(options: Options = {}) {
  const model = await startModelServer();
  onTestFinished(() => model.close());
  const settings = { model: 'test/scripted', providers: { test: { base_url: model.url } } };
  return { model, ...setUpCli({ ...options, settings }) };
}
