import type { Preset, Rule, ToolInfo, TrustMode } from './policy.ts';
import type { SandboxSetting } from './shell.ts';
import type { SearchView } from './web.ts';

export type Theme = 'system' | 'light' | 'dark';

export type ProviderType = 'openai-compatible' | 'openai' | 'anthropic' | 'google';

export interface ProviderView {
  /** Letters, digits, `_` and `-`. */
  name: string;
  type: ProviderType;
  baseUrl?: string;
  contextWindow?: number;
  /** The key itself never reaches the renderer. */
  hasKey: boolean;
}

export interface ModelInfo {
  id: string;
  /** As loaded, where the server tells. */
  contextWindow?: number;
}

/** A model server found on this machine. */
export interface LocalServer {
  /** Fit to be a provider's name: "ollama". */
  name: string;
  title: string;
  baseUrl: string;
  models: ModelInfo[];
}

/** Something wrong in the settings file. */
export interface SettingsProblem {
  /** An error means that the file is not in force and cannot be written; a warning, that a key is unknown. */
  severity: 'error' | 'warning';
  /** Names the line, and says which policy holds meanwhile. */
  message: string;
}

/** A folder under plugins/ in Sluice's home, as its manifest describes it. */
export interface PluginInfo {
  name: string;
  enabled: boolean;
  version?: string;
  description?: string;
  /** Why it cannot be used. */
  problem?: string;
}

export interface SettingsView {
  path: string;
  problems: SettingsProblem[];
  /** Keys that an environment variable overrides, so that changing them has no effect. */
  overridden: string[];
  theme: Theme;
  /** `<provider name>/<model id>`. Unset means first run. */
  model?: string;
  providers: ProviderView[];
  /** The mode in force, which `restrictToWorkspace` pins. */
  trustMode: TrustMode;
  restrictToWorkspace: boolean;
  trustedDirs: string[];
  limitResults: boolean;
  cache: boolean;
  /** True, false, `auto` or `auto:N`. */
  toolSearch: boolean | string;
  shellSandbox: SandboxSetting;
  /** In seconds. */
  shellTimeout: number;
  shellAllowlist: string[];
  allowHosts: string[];
  tools: ToolInfo[];
  rules: Rule[];
  presets: Preset[];
  search: SearchView;
}

/** Dotted keys of settings.json with their new values; `null` removes a key. Saved all or not at all. */
export type SettingsChanges = Record<string, unknown>;
