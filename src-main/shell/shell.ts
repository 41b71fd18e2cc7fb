import type { DryRun, SandboxSupport } from '#preload/shell.ts';
import { BackgroundCommands } from './background.ts';
import { launchPlain, type Launched, type Program } from './launch.ts';
import type { Confinement, DryRunLimits, Sandbox } from './sandbox/sandbox.ts';

const NO_SANDBOX: Sandbox = {
  support: async () => ({ works: false, reason: 'Sluice has no sandbox for this system.' }),
  launch: () => Promise.reject(new Error('There is no sandbox on this system.')),
  close: async () => {},
};

async function sandboxForThisSystem(home: string): Promise<Sandbox> {
  if (process.platform !== 'linux') return NO_SANDBOX;
  const { Bubblewrap } = await import('./sandbox/bubblewrap.ts');
  return new Bubblewrap(home);
}

/** Runs the model's programs, and ends whatever is left of them when Sluice closes. */
export class Shell {
  readonly home: string;
  readonly background = new BackgroundCommands();
  readonly #running = new Set<Launched>();
  readonly #loadSandbox: (home: string) => Promise<Sandbox>;
  #loaded: Promise<Sandbox> | undefined;

  constructor(home: string, loadSandbox = sandboxForThisSystem) {
    this.home = home;
    this.#loadSandbox = loadSandbox;
  }

  /** What no command may kill or take. Sluice listens only on ports that lead to the model's own servers. */
  own(): { ownPids: number[]; ownPorts: number[] } {
    return { ownPids: [process.pid, process.ppid], ownPorts: [] };
  }

  async sandboxSupport(): Promise<SandboxSupport> {
    return (await this.#sandbox).support();
  }

  /** In the sandbox if there is a confinement. If the sandbox then fails, the program does not run. */
  async launch(program: Program, confinement: Confinement | undefined): Promise<Launched> {
    const launched = await (confinement
      ? (await this.#sandbox).launch(program, confinement)
      : launchPlain(program));
    this.#running.add(launched);
    void launched.ended.then(() => this.#running.delete(launched));
    return launched;
  }

  async dryRun(program: Program, confinement: Confinement, limits: DryRunLimits): Promise<DryRun> {
    const sandbox = await this.#sandbox;
    if (!sandbox.dryRun) throw new Error('A dry run needs Linux.');
    return sandbox.dryRun(program, confinement, limits);
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.#running, (launched) => launched.stop()));
    await (await this.#loaded)?.close();
  }

  get #sandbox(): Promise<Sandbox> {
    return (this.#loaded ??= this.#loadSandbox(this.home));
  }
}
