import { hostname } from 'node:os';
import { newId } from '#main/common/ids.ts';
import type { Definition } from '#main/store/pins.ts';
import type { SettingsState } from '#main/store/settings.ts';
import { realPathOrSame } from '#main/workspace/locate.ts';
import { expandHome } from '#main/workspace/paths.ts';
import type { Drift, Level, Mode, TrustMode } from '#preload/policy.ts';
import { compileRules, type CompiledRule } from './rules.ts';

type ToolSettings = SettingsState['values']['tools'];

/** The settings as they bear on one workspace, with paths resolved, so that deciding needs no disk. */
export interface Policy extends Omit<ToolSettings, 'rules' | 'restrict_to_workspace'> {
  rules: readonly CompiledRule[];
  /** The user has accepted that this machine has no sandbox. */
  acceptsNoSandbox: boolean;
  /** Differs between any two policies that could decide differently. */
  version: string;
  /** Why nothing may run, while the settings cannot be read. */
  unusable?: string;
}

/** The circumstances of one call. */
export interface Context {
  /** Real paths, all three. */
  workspace: string;
  home: string;
  /** The caller's own folder in the scratch workspace, which is inside the boundary wherever it works. */
  artifacts: string;
  mode: Mode;
  /** Counting this one. */
  callsThisTurn: number;
  /** The chat holds content that someone other than the user may have written. */
  untrusted: boolean;
  /** The tool is not the one that its grants were made to. */
  drift?: Drift;
}

export interface GatedTool {
  name: string;
  /** On a fresh install. */
  level: Level;
  definition?: Definition;
}

export function levelOf(tool: GatedTool, { permissions }: Pick<Policy, 'permissions'>): Level {
  return permissions[tool.name] ?? tool.level;
}

/** A tool that is no longer what was allowed asks, whatever the settings say. */
export function shownLevel(tool: GatedTool, settings: Pick<Policy, 'permissions'>, drift?: Drift): Level {
  const level = levelOf(tool, settings);
  return drift && level === 'full' ? 'ask' : level;
}

export function trustModeOf(tools: ToolSettings): TrustMode {
  return tools.restrict_to_workspace ? 'workspace_only' : tools.trust_mode;
}

export function buildPolicy({ values: { tools }, unusable }: SettingsState, workspace: string): Policy {
  return {
    ...tools,
    version: newId(),
    acceptsNoSandbox: tools.no_sandbox_machines.includes(hostname()),
    rules: compileRules(tools.rules, workspace),
    trust_mode: trustModeOf(tools),
    trusted_dirs: tools.trusted_dirs.map((folder) => realPathOrSame(expandHome(folder))),
    unusable,
  };
}
