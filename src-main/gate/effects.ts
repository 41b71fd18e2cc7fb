// What a call would do, in the terms that the gate decides on.
import type { Location } from '#main/workspace/locate.ts';
import type { CommandPart } from '#preload/commands.ts';
import type { Explanation } from '#preload/policy.ts';

export interface PathEffect extends Location {
  /** `list` reads names but no content. */
  kind: 'list' | 'read' | 'write' | 'delete';
}

/** One simple command; a command line has an effect for each of its parts. */
export interface CommandEffect extends CommandPart {
  kind: 'command';
  sandboxed: boolean;
  /** Why this machine has no sandbox, if that is why it would run without one. */
  noSandbox?: string;
}

export interface HostEffect {
  kind: 'host';
  host: string;
  /** This machine or a private network. */
  local: boolean;
  /** The URL was not seen, letter for letter, in the user's words or a result. */
  invented: boolean;
  /** What the model made up, if not the URL. */
  cargo?: 'text' | 'script';
  /** As the model gave it. */
  url?: string;
  /** Given where it tells one service from another, as on this machine. */
  port?: number;
  /** A sandboxed command wants it. Allowing the command does not allow its connections. */
  fromSandbox?: boolean;
}

export interface SettingEffect {
  kind: 'setting';
  key: string;
  /** The change widens the model's reach or redirects its traffic. */
  widens: boolean;
}

/** A call to an MCP server or a plugin, which may do anything. */
export interface OutsideEffect {
  kind: 'outside';
  tool: string;
}

/** A change to a repository's index, branches or history, made through git itself. */
export interface GitEffect {
  kind: 'git';
  repository: string;
  /** Why this machine has no sandbox for its hooks, if it should have one. */
  noSandbox?: string;
}

export type Effect = PathEffect | GitEffect | CommandEffect | HostEffect | SettingEffect | OutsideEffect;

export const lists = (location: Location): PathEffect => ({ ...location, kind: 'list' });
export const reads = (location: Location): PathEffect => ({ ...location, kind: 'read' });
export const writes = (location: Location): PathEffect => ({ ...location, kind: 'write' });
export const deletes = (location: Location): PathEffect => ({ ...location, kind: 'delete' });

export const isPath = (effect: Effect): effect is PathEffect => 'path' in effect;

export const changesPath = (effect: Effect): effect is PathEffect =>
  effect.kind === 'write' || effect.kind === 'delete';

function hostAndPort({ host, port }: HostEffect): string {
  return port === undefined ? host : `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function targetOf(effect: Effect): string {
  if (isPath(effect)) return effect.path;
  if (effect.kind === 'git') return effect.repository;
  if (effect.kind === 'command') return effect.text;
  if (effect.kind === 'host') return hostAndPort(effect);
  return effect.kind === 'setting' ? effect.key : effect.tool;
}

export const MAX_SUMMARISED = 200;

export function summarise(effects: readonly Effect[]): Explanation['effects'] {
  return effects.slice(0, MAX_SUMMARISED).map((effect) => ({ kind: effect.kind, target: targetOf(effect) }));
}
