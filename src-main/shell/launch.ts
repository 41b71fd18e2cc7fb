// Starting a program for the model, with or without a sandbox, so that all it starts can be ended.
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { findBash } from './environment.ts';
import { spawnProcess, type ChildProcess, type SpawnOptions } from './process.ts';
import { endTree, treeOf } from './tree.ts';

const SURVIVOR_CHECK_MS = 250;
const DRAIN_MS = 400;

export interface Program {
  argv: string[];
  cwd: string;
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
  input?: string;
  /** Standard error goes to standard output, in the order written. */
  merged: boolean;
}

export interface Launched {
  pid: number;
  stdout: Readable;
  stderr: Readable;
  /** The program's own exit status. Rejects if it could not start. */
  finished: Promise<number>;
  /** Its output has closed and nothing that it started is left. Never rejects. */
  ended: Promise<void>;
  /** Ends it and all that it started. */
  stop(): Promise<void>;
}

/**
 * Node's pipes are sockets, which `> /dev/stderr` cannot open; the one to `cat` is a real pipe. It stays
 * when the rest is asked to stop, since a program that printed into a broken pipe would die untidied.
 */
export const FORWARD_OUTPUT = `trap '' TERM; PATH=/usr/bin:/bin:$PATH exec cat`;

/** With both output streams in one, if the program wants that. */
export function mergingArgv({ argv, merged }: Program): string[] {
  const merge = `exec "$@" > >(${FORWARD_OUTPUT}) 2>&1`;
  return merged ? [findBash(), '--norc', '-p', '-c', merge, 'sluice', ...argv] : argv;
}

/** Starts in a session of its own, with no terminal to ask a password on. */
export async function start(
  { argv: [program = '', ...args], cwd, env, input }: Omit<Program, 'merged'>,
  extra: SpawnOptions['extra'] = [],
): Promise<ChildProcess & Pick<Launched, 'pid' | 'stdout' | 'stderr'>> {
  const child = spawnProcess(program, args, { cwd, env, input, ownSession: true, extra });
  await once(child, 'spawn');
  return child as Awaited<ReturnType<typeof start>>;
}

/** As a shell reports it: 128 and the signal's number for a program that was killed. */
export async function exitStatus(child: ChildProcess): Promise<number> {
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

/** Once a process is gone its id may be another's, which must not be stopped in its place. */
export function unlessOver(ended: Promise<void>, stop: () => Promise<void>): () => Promise<void> {
  let isOver = false;
  void ended.then(() => (isOver = true));
  return async () => (isOver ? undefined : stop());
}

function hasGroup(pid: number): boolean {
  try {
    return process.platform !== 'win32' && process.kill(-pid, 0);
  } catch {
    return false;
  }
}

/** Adds no sandbox. */
export async function launchPlain(program: Program): Promise<Launched> {
  const child = await start({ ...program, argv: mergingArgv(program) });
  const { pid, stdout, stderr } = child;
  const ended = (async (): Promise<void> => {
    await once(child, 'close');
    for (
      let wait = 5;
      hasGroup(pid) && (await treeOf(pid)).length > 0;
      wait = Math.min(wait * 2, SURVIVOR_CHECK_MS)
    ) {
      await setTimeout(wait);
    }
  })().catch(() => {});
  const stop = async (): Promise<void> => {
    await endTree(pid);
    // A daemon that has left the tree may still hold these.
    for (const stream of [stdout, stderr]) stream.destroy();
    await ended;
  };
  return { pid, stdout, stderr, finished: exitStatus(child), ended, stop: unlessOver(ended, stop) };
}

/** Waits a moment for the last output. False if something that the program started lives on. */
export async function settles({ ended }: Launched): Promise<boolean> {
  const patience = new AbortController();
  const settled = await Promise.race([
    ended.then(() => true),
    setTimeout(DRAIN_MS, false, { signal: patience.signal }),
  ]);
  patience.abort();
  return settled;
}
