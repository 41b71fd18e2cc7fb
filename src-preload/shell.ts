import type { FileDiff } from './calls.ts';

export type SandboxSetting = 'off' | 'prefer' | 'require';

/** Found by running the sandbox, not by looking for it. */
export type SandboxSupport = { works: true; dryRun: boolean } | { works: false; reason: string };

/** What a command did to a throw-away copy of the workspace, with no network. */
export interface DryRun {
  /** Null if it ran out of time; the files are then those changed so far. */
  exitCode: number | null;
  output: string;
  /** A folder that would go or come whole is one entry, whose path ends in a slash and whose remark counts its files. */
  files: FileDiff[];
  /** How many files would change in all. `files` may list fewer. */
  total: number;
}

/** A command that runs, or ran, beyond its call. */
export interface BackgroundCommand {
  id: string;
  command: string;
  workspace: string;
  chatId?: string;
  startedAt: number;
  sandboxed: boolean;
  status: 'running' | 'exited' | 'stopped';
  exitCode?: number;
}
