// One bubblewrap sandbox, which is built first and told afterwards what to run.
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { exitStatus, FORWARD_OUTPUT, start, unlessOver, type Launched, type Program } from '../launch.ts';
import { endTree } from '../tree.ts';
import { mountArguments, type Mount } from './mounts.ts';

const CONTROL_FD = 3;
const START_MS = 1000;

/**
 * The first process inside. It says that it is there, waits for a program's arguments, reports that this
 * has started and then its status, and stays for as long as anything that it left behind: when it ends, the kernel ends them all.
 */
const initScript = (merged: boolean): string => `
sluice_newline='
'
echo built >&3
read -r sluice_argv <&3 || exit 1
eval "set -- $sluice_argv"
run() { trap : TERM; (echo started >&3; exec "$@" 3>&-); echo $? >&3; }
run "$@" ${merged ? `2>&1 | (${FORWARD_OUTPUT})` : ''}
while kill -0 -1 2>/dev/null; do sleep 0.1; done`;

const quote = (word: string): string =>
  `'${word.replaceAll("'", `'\\''`).replaceAll('\n', `'"$sluice_newline"'`)}'`;

/** All that makes a cell what it is. */
export interface Blueprint extends Omit<Program, 'argv'> {
  /** Bubblewrap and its options, after whatever starts it. */
  command: string[];
  mounts: Mount[];
}

export interface Cell {
  isWaiting(): boolean;
  /** The program starts once `ready` has resolved. Call this or `discard`, once. */
  run(argv: string[], ready?: Promise<void>): Launched;
  discard(): Promise<void>;
}

export async function buildCell({ command, mounts, cwd, env, input, merged }: Blueprint): Promise<Cell> {
  const { args, fds } = mountArguments(mounts, CONTROL_FD + 1);
  const argv = [...command, ...args, '--chdir', cwd, '/bin/sh', '-c', initScript(merged), 'sluice'];
  const child = await start({ argv, cwd: '/', env, input }, ['pipe', ...fds]).finally(() => {
    for (const fd of fds) closeSync(fd);
  });
  const { pid, stdout, stderr } = child;
  const control = (child.stdio[CONTROL_FD] as Duplex).on('error', () => {});
  const [built, started] = [Promise.withResolvers<true>(), Promise.withResolvers<void>()];
  const reported = Promise.withResolvers<number>();
  const stages: Record<string, () => void> = { built: () => built.resolve(true), started: started.resolve };
  createInterface(control)
    .on('error', () => {})
    .on('line', (line) => (Object.hasOwn(stages, line) ? stages[line]?.() : reported.resolve(Number(line))));
  const status = exitStatus(child);
  const ended = once(child, 'close').then(
    () => {},
    () => {},
  );

  // Until it is built, whatever comes on standard error is bubblewrap's.
  let complaint = '';
  const note = (chunk: Buffer): void => void (complaint += chunk.toString());
  stderr.on('data', note);
  if (!(await Promise.race([built.promise, ended])))
    throw new Error(`The sandbox could not be built: ${complaint.trim()}`);
  stderr.off('data', note);

  async function discard(): Promise<void> {
    for (const stream of [control, stdout, stderr]) stream.destroy();
    await ended;
  }

  async function stop(): Promise<void> {
    // A program that had not started yet would miss being asked, and run on until it was killed.
    await Promise.race([started.promise, ended, setTimeout(START_MS, undefined, { ref: false })]);
    await endTree(pid, true);
    await discard();
  }

  return {
    isWaiting: () => child.exitCode === null && child.signalCode === null,
    discard,
    run(words, ready = Promise.resolve()) {
      void ready.then(() => control.write(`${words.map(quote).join(' ')}\n`));
      const finished = Promise.race([reported.promise, ended.then(() => status)]);
      return { pid, stdout, stderr, finished, ended, stop: unlessOver(ended, stop) };
    },
  };
}
