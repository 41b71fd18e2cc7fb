import { setImmediate } from 'node:timers/promises';
import { inTurns } from '#main/common/abort.ts';
import type { DryRun, SandboxSupport } from '#preload/shell.ts';
import { BackgroundCommands } from './background.ts';
import { launchPlain, type Launched, type Program } from './launch.ts';
import { prune } from './sandbox/prune.ts';
import type { Confinement, DryRunLimits, Sandbox } from './sandbox/sandbox.ts';

const PRUNE_EVERY_MS = 86_400_000;

const NO_SANDBOX: Sandbox = {
  support: async () => ({ works: false, reason: 'Sluice has no sandbox for this system.' }),
  launch: () => Promise.reject(new Error('There is no sandbox on this system.')),
  close: async () => {},
};

async function sandboxForThisSystem(home: string): Promise<Sandbox> {
  if (process.platform === 'linux') return new (await import('./sandbox/bubblewrap.ts')).Bubblewrap(home);
  if (process.platform === 'darwin') return new (await import('./sandbox/seatbelt.ts')).Seatbelt(home);
  return NO_SANDBOX;
}

/** Runs the model's programs, and ends whatever is left of them when Sluice closes. */
export class Shell {
  readonly home: string;
  readonly background = new BackgroundCommands();
  readonly #running = new Set<Launched>();
  readonly #loadSandbox: (home: string) => Promise<Sandbox>;
  readonly #takeTurn = inTurns();
  readonly #closing = new AbortController();
  #loaded: Promise<Sandbox> | undefined;
  #prunedAt = 0;

  constructor(home: string, loadSandbox = sandboxForThisSystem) {
    this.home = home;
    this.#loadSandbox = loadSandbox;
  }

  /** What no command may kill or take. Sluice listens only on ports that lead to the model's own servers. */
  own(): { ownPids: number[]; ownPorts: number[] } {
    return { ownPids: [process.pid, process.ppid], ownPorts: [] };
  }

  async sandboxSupport(): Promise<SandboxSupport> {
    // This comes before every sandboxed command.
    this.#pruneIfDue();
    return (await this.#sandbox).support();
  }

  /** In the sandbox if there is a confinement. If the sandbox then fails, the program does not run. */
  launch(program: Program, confinement: Confinement | undefined): Promise<Launched> {
    // Starting a process blocks for milliseconds, so many at once start one to a turn of the event loop.
    return this.#takeTurn(async () => {
      await setImmediate();
      this.#closing.signal.throwIfAborted();
      const launched = await (confinement
        ? (await this.#sandbox).launch(program, confinement)
        : launchPlain(program));
      this.#running.add(launched);
      void launched.ended.then(() => this.#running.delete(launched));
      return launched;
    });
  }

  async dryRun(program: Program, confinement: Confinement, limits: DryRunLimits): Promise<DryRun> {
    const sandbox = await this.#sandbox;
    if (!sandbox.dryRun) throw new Error('A dry run needs Linux.');
    return sandbox.dryRun(program, confinement, limits);
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error('Sluice is closing, so the command did not run.'));
    // One that is just starting must be stopped too.
    await this.#takeTurn(async () => {});
    await Promise.all(Array.from(this.#running, (launched) => launched.stop()));
    await (await this.#loaded)?.close();
  }

  #pruneIfDue(): void {
    if (this.#running.size > 0 || Date.now() - this.#prunedAt < PRUNE_EVERY_MS) return;
    this.#prunedAt = Date.now();
    // What is left over is found again next time.
    prune(this.home, this.#closing.signal).catch(() => {});
  }

  get #sandbox(): Promise<Sandbox> {
    return (this.#loaded ??= this.#loadSandbox(this.home));
  }
}
