import type { Decider, Verdict } from './policy.ts';
import type { Source } from './web.ts';

/** A call in words: "Edit `src/a.ts`" before and while it runs, "Edited `src/a.ts`" afterwards. */
export interface Action {
  verb: string;
  past: string;
  /** Shown as code. Comes from the model, so it may hold any character. */
  subject?: string;
  /** The subject is the path of a file, which the editor can show once the call has succeeded. */
  isFile?: boolean;
}

export interface DiffHunk {
  oldStart: number;
  newStart: number;
  /** Each line starts with ' ', '+' or '-', or with '\' for a remark such as a missing final newline. */
  lines: string[];
}

export interface FileDiff {
  path: string;
  change: 'create' | 'modify' | 'delete';
  added: number;
  removed: number;
  hunks: DiffHunk[];
  /** Why there are no hunks, or what they cannot show: "binary file". */
  remark?: string;
}

export interface Todo {
  text: string;
  status: 'pending' | 'in_progress' | 'done';
}

/** A command as the strip and the record show it. */
export interface CommandPreview {
  kind: 'command';
  line: string;
  /** As shown: relative inside the workspace. */
  cwd: string;
  sandboxed: boolean;
  background: boolean;
  /** Every command in the line, in order, with where it stands and why: "rule: npm test *". */
  parts: { text: string; verdict: Verdict; label: string }[];
}

/** What a call will do or did, for people. */
export type Preview =
  | { kind: 'diff'; files: FileDiff[] }
  /** `files` follow the text, for a change that takes words as well as a diff. */
  | { kind: 'text'; text: string; files?: FileDiff[] }
  | CommandPreview
  | { kind: 'todos'; todos: Todo[] };

/** `interrupted` is a call that a crash or a quit cut off. */
export type CallStatus =
  | 'queued'
  | 'waiting'
  | 'running'
  | 'ok'
  | 'error'
  | 'refused'
  | 'cancelled'
  | 'interrupted';

/** A call's row in the chat. Small: the output and the diff come with `CallDetail`. */
export interface CallSummary {
  id: string;
  tool: string;
  action: Action;
  status: CallStatus;
  /** The outcome in a few words: "3 matches", "+2 −2", or the first line of an error. */
  outcome?: string;
  /** While it runs: the end of its output so far. */
  live?: string;
  decider?: Decider;
  /** Time spent working, without time spent waiting for the user. */
  durationMs?: number;
  sources?: Source[];
}

/** A picture in a result, for models that take them. */
export interface ResultImage {
  mediaType: string;
  /** Base64. */
  data: string;
}

export interface CallDetail {
  args: unknown;
  /** The text that the model got. */
  output: string;
  images?: ResultImage[];
  preview?: Preview;
}
