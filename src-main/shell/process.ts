// The one way to start a process.
import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable } from 'node:stream';
import { spawn as crossSpawn } from 'cross-spawn';

const MAX_STDERR_CHARS = 8000;

export interface ProcessOptions {
  cwd?: string;
  /** A file descriptor to read from. Without one there is no input, so nothing can wait for it. */
  stdin?: number;
  /** The whole input, in place of `stdin`. */
  input?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** In a session of its own, with no terminal. */
  ownSession?: boolean;
}

export interface Process {
  stdout: Readable;
  /** Rejects if the program could not start or was aborted. `code` is null if it was stopped. */
  ended: Promise<{ code: number | null; stderr: string }>;
  stop(): void;
}

/** The user's environment without Sluice's own variables, which may hold secrets. */
export function inheritedEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(SLUICE|ELECTRON)_/i.test(name)),
  );
}

export type { ChildProcess };

export interface SpawnOptions extends ProcessOptions {
  /** Descriptors from 3 on. */
  extra?: (number | 'pipe' | 'ipc')[];
}

/** Never through a shell: each argument arrives as it is. `env` is the whole environment. */
export function spawnProcess(program: string, args: readonly string[], options: SpawnOptions): ChildProcess {
  const { cwd, env, signal, input, stdin = 'ignore', extra = [] } = options;
  const child = spawn(program, args, {
    cwd,
    env,
    signal,
    stdio: [input === undefined ? stdin : 'pipe', 'pipe', 'pipe', ...extra],
    // On Windows this would open a console window instead.
    detached: options.ownSession && process.platform !== 'win32',
    windowsHide: true,
  });
  // A program may end without reading it all; its exit code then says why.
  child.stdin?.on('error', () => {}).end(input);
  return child;
}

/**
 * For a program that the user configured and Sluice talks to, in a session of its own. On Windows, `npx` and
 * its kind are .cmd files, which start only through cmd.exe and with their arguments escaped for it.
 */
export function spawnPeer(
  program: string,
  args: readonly string[],
  { cwd, env }: Pick<ProcessOptions, 'cwd' | 'env'>,
): ChildProcessWithoutNullStreams {
  const options = { cwd, env, detached: process.platform !== 'win32', windowsHide: true };
  return crossSpawn(program, args, options);
}

/** For Sluice's own helpers, such as ripgrep. `env` adds to the user's environment. */
export function startProcess(
  program: string,
  args: readonly string[],
  options: ProcessOptions = {},
): Process {
  const child = spawnProcess(program, args, {
    ...options,
    env: { ...inheritedEnvironment(), ...options.env },
  });
  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    if (stderr.length < MAX_STDERR_CHARS) stderr += text;
  });
  const ended: Process['ended'] = new Promise((resolve, reject) => {
    child.once('error', reject).once('close', (code) => resolve({ code, stderr: stderr.trim() }));
  });
  // The caller reads the output first, and only then looks at how the process ended.
  ended.catch(() => {});
  const stdout = child.stdout as Readable;
  const stop = (): void => {
    child.kill();
    // Output that nobody reads would keep `ended` waiting.
    stdout.destroy();
  };
  return { stdout, ended, stop };
}

/** For Sluice's own window: on the user's terminal, with exactly `env`. `code` is null if it was stopped. */
export function runInForeground(
  program: string,
  args: readonly string[],
  { env, signal }: Pick<ProcessOptions, 'env' | 'signal'>,
): Promise<{ code: number | null }> {
  const child = spawn(program, args, { env, stdio: 'inherit' });
  signal?.addEventListener('abort', () => child.kill());
  return new Promise((resolve, reject) =>
    child.once('error', reject).once('exit', (code) => resolve({ code })),
  );
}
