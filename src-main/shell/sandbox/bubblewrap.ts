import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '#main/common/errors.ts';
import { firstLine } from '#main/common/words.ts';
import { scratchWorkspace } from '#main/store/home.ts';
import type { DryRun, SandboxSupport } from '#preload/shell.ts';
import { findSystemProgram } from '../environment.ts';
import { exitStatus, FORWARD_OUTPUT, start, unlessOver, type Launched, type Program } from '../launch.ts';
import { startProcess } from '../process.ts';
import { endTree } from '../tree.ts';
import { dryRun } from './dry-run.ts';
import { CACHE, mountArguments } from './mounts.ts';
import { Network } from './network.ts';
import { privateFolders } from './private-folders.ts';
import type { Confinement, DryRunLimits, Sandbox } from './sandbox.ts';
import { environmentInside, proxyVariables } from './variables.ts';

const IDLE_MS = 10 * 60_000;
const START_MS = 1000;
const CONTROL_FD = 3;

const ISOLATION = [
  '--unshare-user',
  '--unshare-pid',
  '--unshare-ipc',
  '--unshare-uts',
  '--cap-drop',
  'ALL',
  '--die-with-parent',
  '--as-pid-1',
];

/**
 * The first process inside. It waits to be told to go, reports that the program has started and then its
 * status, and stays for as long as anything that the program left behind: when it ends, the kernel ends them all.
 */
const initScript = (merged: boolean): string => `
read -r go <&3 || exit 1
run() { trap : TERM; (echo started >&3; exec "$@" 3>&-); echo $? >&3; }
run "$@" ${merged ? `2>&1 | (${FORWARD_OUTPUT})` : ''}
while kill -0 -1 2>/dev/null; do sleep 0.1; done`;

/** These are reached directly, since inside they are the workspace's own. */
const LOOPBACK = 'localhost,127.0.0.1,::1,0.0.0.0';

const ADVICE = 'On Ubuntu 24.04 and later, allow bwrap to use user namespaces with an AppArmor profile.';

/** The Linux sandbox. */
export class Bubblewrap implements Sandbox {
  readonly #home: string;
  readonly #bwrap: string | undefined;
  readonly #nsenter = findSystemProgram('nsenter') ?? 'nsenter';
  readonly #networks = new Map<string, Promise<Network>>();
  readonly #idleTimers = new Map<string, NodeJS.Timeout>();
  #support: Promise<SandboxSupport> | undefined;

  constructor(home: string, bwrap = findSystemProgram('bwrap')) {
    this.#home = home;
    this.#bwrap = bwrap;
  }

  support(): Promise<SandboxSupport> {
    return (this.#support ??= this.#probe());
  }

  async launch(program: Program, confinement: Confinement): Promise<Launched> {
    const { workspace } = confinement;
    const network = await this.#networkOf(workspace);
    const ready = network.refresh();
    const enter = [this.#nsenter, `--target=${network.pid}`, '--user', '--net', '--preserve-credentials'];
    const env = { ...this.#environment(program), ...proxyVariables(network.proxyPort, LOOPBACK) };
    const launched = await this.#start({ ...program, env }, confinement, { enter, ready });
    const leave = network.join({ pid: launched.pid, mayConnect: confinement.mayConnect });
    void launched.ended.then(() => {
      leave();
      clearTimeout(this.#idleTimers.get(workspace));
      this.#idleTimers.set(workspace, setTimeout(() => network.isIdle && network.close(), IDLE_MS).unref());
    });
    return launched;
  }

  dryRun(program: Program, confinement: Confinement, limits: DryRunLimits): Promise<DryRun> {
    return dryRun({
      ...limits,
      program,
      confinement,
      scratch: privateFolders(this.#home, confinement.workspace).dryRuns,
      launch: (each, walls, overlay) =>
        this.#start({ ...each, env: this.#environment(each) }, walls, { overlay }),
    });
  }

  async close(): Promise<void> {
    for (const timer of this.#idleTimers.values()) clearTimeout(timer);
    for (const network of this.#networks.values()) (await network.catch(() => undefined))?.close();
    this.#networks.clear();
  }

  #environment({ env }: Program): NodeJS.ProcessEnv {
    return environmentInside(env, { tmp: '/tmp', cache: CACHE });
  }

  async #networkOf(workspace: string): Promise<Network> {
    clearTimeout(this.#idleTimers.get(workspace));
    const known = this.#networks.get(workspace);
    const network = await known?.catch(() => undefined);
    if (network && !network.isClosed) return network;
    // Another command may have opened one while this one waited.
    if (this.#networks.get(workspace) === known)
      this.#networks.set(workspace, Network.open(this.#bwrap ?? 'bwrap'));
    return this.#networks.get(workspace) as Promise<Network>;
  }

  async #start(
    program: Program,
    confinement: Confinement,
    { enter = [], ready, overlay }: { enter?: string[]; ready?: Promise<void>; overlay?: string[] },
  ): Promise<Launched> {
    const folders = privateFolders(this.#home, confinement.workspace);
    const { args, fds } = mountArguments(
      { confinement, sluiceHome: this.#home, folders, env: program.env, overlay },
      CONTROL_FD + 1,
    );
    const isolation = enter.length > 0 ? ISOLATION : [...ISOLATION, '--unshare-net'];
    const inside = [
      '--chdir',
      program.cwd,
      '/bin/sh',
      '-c',
      initScript(program.merged),
      'sluice',
      ...program.argv,
    ];
    const argv = [...enter, this.#bwrap ?? 'bwrap', ...isolation, ...args, ...inside];
    const child = await start({ ...program, argv, cwd: '/' }, ['pipe', ...fds]).finally(() =>
      fds.forEach((fd) => closeSync(fd)),
    );

    const control = (child.stdio[CONTROL_FD] as Duplex).on('error', () => {});
    void Promise.resolve(ready).then(() => control.write('\n'));
    const [started, reported] = [Promise.withResolvers<void>(), Promise.withResolvers<number>()];
    createInterface(control)
      .on('error', () => {})
      .on('line', (line) => (line === 'started' ? started.resolve() : reported.resolve(Number(line))));
    const ended = once(child, 'close').then(
      () => {},
      () => {},
    );
    const status = exitStatus(child);
    return {
      pid: child.pid,
      stdout: child.stdout,
      stderr: child.stderr,
      finished: Promise.race([reported.promise, ended.then(() => status)]),
      ended,
      stop: unlessOver(ended, async () => {
        // A program that had not started yet would miss being asked, and run on until it was killed.
        await Promise.race([started.promise, ended, sleep(START_MS, undefined, { ref: false })]);
        await endTree(child.pid, true);
        for (const stream of [child.stdout, child.stderr]) stream.destroy();
        await ended;
      }),
    };
  }

  /** Takes the same road as a real command, since bubblewrap can be installed and still be blocked. */
  async #probe(): Promise<SandboxSupport> {
    if (!this.#bwrap)
      return { works: false, reason: 'bubblewrap is not installed. Install the package bubblewrap.' };
    const workspace = scratchWorkspace(this.#home);
    try {
      const confinement = {
        workspace,
        writable: [workspace],
        readOnly: [],
        hidden: [],
        seesUserFolders: false,
        mayConnect: async () => false,
      };
      const program = {
        argv: ['/bin/sh', '-c', 'echo inside'],
        cwd: workspace,
        env: { PATH: process.env.PATH },
        merged: true,
      };
      const { stdout, stderr } = await this.launch(program, confinement);
      const [output, complaint, help] = await Promise.all([
        text(stdout),
        text(stderr),
        text(startProcess(this.#bwrap, ['--help']).stdout),
      ]);
      if (output.trim() !== 'inside') throw new Error(complaint + output);
      return { works: true, dryRun: help.includes('--overlay') };
    } catch (error) {
      return {
        works: false,
        reason: `bubblewrap is installed but does not run here (${firstLine(messageOf(error), 200)}). ${ADVICE}`,
      };
    } finally {
      const network = await this.#networks.get(workspace)?.catch(() => undefined);
      network?.close();
    }
  }
}
