import type { FileDiff } from './calls.ts';

/** Off hides a tool and refuses it, Ask raises the strip, Full runs it. */
export type Level = 'off' | 'ask' | 'full';

/** A chat's ceiling: no level or rule reaches above it. */
export type Mode = 'general' | 'build' | 'plan';

/** What happens to paths outside the workspace: refused, asked once per folder, or open. */
export type TrustMode = 'workspace_only' | 'prompt' | 'trust_all';

export type Verdict = 'allow' | 'ask' | 'deny';

/** Names at most one of `command`, `path` and `host`. With none, it speaks for the whole tool. */
export interface Rule {
  action: Verdict;
  /** A tool's name, or a pattern with `*`. Every tool if absent. */
  tool?: string;
  command?: string;
  path?: string;
  host?: string;
  /** The folder that the rule is limited to. Everywhere if absent. */
  workspace?: string;
  /** `false` lets a matching command run outside the sandbox. */
  sandbox?: boolean;
}

/** What settled a call. */
export interface Decider {
  by: 'level' | 'rule' | 'mode' | 'boundary' | 'protection' | 'guard' | 'settings' | 'user';
  /** A few words for a chip: "Full", "rule: src/**", "allowed once". */
  label: string;
  /** A whole sentence. For a refusal, it also says how the user can allow the call. */
  reason: string;
  rule?: Rule;
  /** What the user chose, where they decided it. */
  answer?: 'once' | 'always' | 'cancel';
}

export interface Decision extends Decider {
  verdict: Verdict;
}

export type Category =
  | 'Files'
  | 'Git'
  | 'Shell'
  | 'Web'
  | 'Browser'
  | 'Agents'
  | 'Utility'
  | 'MCP'
  | 'Plugins';

/** How an outside tool differs from the one that was allowed. It asks until the user accepts that. */
export interface Drift {
  reason: string;
  /** Identifies the tool as it is now. */
  digest: string;
  diff?: FileDiff;
}

export interface ToolInfo {
  name: string;
  category: Category;
  /** The MCP server or the plugin that it comes from. */
  group?: string;
  /** What an outside tool says of itself, such as "read-only". Sluice does not rely on it. */
  hint?: string;
  description: string;
  level: Level;
  defaultLevel: Level;
  drift?: Drift;
  /** Arguments with every required key, as a start for trying a call. */
  exampleArgs: Record<string, unknown>;
}

export type PresetName = 'cautious' | 'project' | 'sandboxed';

export interface Preset {
  name: PresetName;
  title: string;
  description: string;
  /** What applying it now would change. Empty when it is already in force. */
  changes: { tool: string; from: Level; to: Level }[];
}

/** What the gate would do with a call, found without running it. */
export interface Explanation {
  decision: Verdict;
  reason: string;
  effects: { kind: string; target: string }[];
}
