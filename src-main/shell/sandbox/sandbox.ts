import type { Destination } from '#main/net/proxy.ts';
import type { DryRun, SandboxSupport } from '#preload/shell.ts';
import type { Launched, Program } from '../launch.ts';

export interface DryRunLimits {
  timeoutMs: number;
  signal: AbortSignal;
}

export interface Hidden {
  path: string;
  /** It may read as empty. Otherwise it cannot be opened, so that git never takes it for emptied. */
  blank: boolean;
}

/** What the gate lets one sandboxed program reach. All paths are real, and exist. */
export interface Confinement {
  workspace: string;
  /** The workspace, and git folders that belong to it. Empty in Plan mode. */
  writable: string[];
  /** Within what is writable, or within the user's own folders, which are otherwise hidden. */
  readOnly: string[];
  hidden: Hidden[];
  /** "Full disk": the user's own folders stay readable. */
  seesUserFolders: boolean;
  /** Asked for each new destination, while the connection waits. */
  mayConnect: (destination: Destination) => Promise<boolean>;
}

export interface Sandbox {
  /** Probed once, by running something. */
  support(): Promise<SandboxSupport>;
  launch(program: Program, confinement: Confinement): Promise<Launched>;
  /** On a throw-away copy of the workspace, with no network. */
  dryRun?(program: Program, confinement: Confinement, limits: DryRunLimits): Promise<DryRun>;
  close(): Promise<void>;
}
