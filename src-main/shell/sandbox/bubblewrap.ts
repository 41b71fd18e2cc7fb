import { text } from 'node:stream/consumers';
import { messageOf } from '#main/common/errors.ts';
import { firstLine } from '#main/common/words.ts';
import { scratchWorkspace } from '#main/store/home.ts';
import type { DryRun, SandboxSupport } from '#preload/shell.ts';
import { findSystemProgram } from '../environment.ts';
import type { Launched, Program } from '../launch.ts';
import { startProcess } from '../process.ts';
import { buildCell, type Blueprint } from './cell.ts';
import { dryRun } from './dry-run.ts';
import { CACHE, mountsOf } from './mounts.ts';
import { Network } from './network.ts';
import { privateFolders } from './private-folders.ts';
import type { Confinement, DryRunLimits, Sandbox } from './sandbox.ts';
import { Spare } from './spare.ts';
import { environmentInside, proxyVariables } from './variables.ts';

const IDLE_MS = 10 * 60_000;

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

/** These are reached directly, since inside they are the workspace's own. */
const LOOPBACK = 'localhost,127.0.0.1,::1,0.0.0.0';

const ADVICE = 'On Ubuntu 24.04 and later, allow bwrap to use user namespaces with an AppArmor profile.';

/** The Linux sandbox. */
export class Bubblewrap implements Sandbox {
  readonly #home: string;
  readonly #bwrap: string | undefined;
  readonly #nsenter = findSystemProgram('nsenter') ?? 'nsenter';
  readonly #spare = new Spare();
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
    const cell = await this.#spare.cellFor(() => this.#draw(program, confinement, { network }));
    const launched = cell.run(program.argv, ready);
    const leave = network.join({ pid: launched.pid, mayConnect: confinement.mayConnect });
    void launched.ended.then(() => {
      leave();
      // The next command is most likely another line of the model's, run at the top of the workspace.
      if (program.merged && program.cwd === workspace && !network.isClosed)
        this.#spare.prepare(() => this.#draw(program, confinement, { network }));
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
      launch: async (each, walls, overlay) =>
        (await buildCell(this.#draw(each, walls, { overlay }))).run(each.argv),
    });
  }

  async close(): Promise<void> {
    await this.#spare.close();
    for (const timer of this.#idleTimers.values()) clearTimeout(timer);
    for (const network of this.#networks.values()) (await network.catch(() => undefined))?.close();
    this.#networks.clear();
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

  /** Without a `network` to join, it has none. */
  #draw(
    { cwd, env: outside, input, merged }: Program,
    confinement: Confinement,
    { network, overlay }: { network?: Network; overlay?: string[] },
  ): Blueprint {
    const bwrap = [this.#bwrap ?? 'bwrap', ...ISOLATION];
    const command = network
      ? [this.#nsenter, `--target=${network.pid}`, '--user', '--net', '--preserve-credentials', ...bwrap]
      : [...bwrap, '--unshare-net'];
    const env = {
      ...environmentInside(outside, { tmp: '/tmp', cache: CACHE }),
      ...(network && proxyVariables(network.proxyPort, LOOPBACK)),
    };
    const folders = privateFolders(this.#home, confinement.workspace);
    const mounts = mountsOf({ confinement, sluiceHome: this.#home, folders, env, overlay });
    return { command, mounts, cwd, env, input, merged };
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
        merged: false,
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
