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

export interface CommandLog {
  /** All that the command has printed so far. */
  bytes: number;
  text: string;
  /** `text` is only the end. */
  isCut: boolean;
}

export interface ShellRequests {
  /** The first time, this starts processes and takes a moment. */
  'shell.support': () => SandboxSupport;
  /** Null if the prompt closed first, which ends the run. */
  'shell.dryRun': (request: { promptId: string }) => DryRun | null;
  /** The workspace's, oldest first. */
  'shell.background': () => BackgroundCommand[];
  /** Null while it has printed just the `known` number of bytes. */
  'shell.log': (request: { id: string; known?: number }) => CommandLog | null;
  'shell.stop': (request: { id: string }) => void;
}
