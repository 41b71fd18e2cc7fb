// A grant is for an outside tool as it was when granted, and for that one server.
import { digestOf } from '#main/common/digest.ts';
import type { Definition } from '#main/store/pins.ts';
import type { Store } from '#main/store/store.ts';
import { computeDiff } from '#main/workspace/diff.ts';
import { realPathOrSame } from '#main/workspace/locate.ts';
import { expandHome } from '#main/workspace/paths.ts';
import type { Drift, Rule } from '#preload/policy.ts';
import type { GatedTool } from './policy.ts';
import { compileName } from './rules.ts';

const DIFF_TIMEOUT_MS = 10;

/** Full, or an allow rule for whole tools. */
interface Allowance {
  matches: (tool: string) => boolean;
  workspace?: string;
}

const isSameTool = (one: Definition, other: Definition): boolean =>
  one.tool === other.tool && one.project === other.project;

const applies = ({ matches, workspace }: Allowance, { tool, project }: Definition): boolean =>
  matches(tool) && (!project || !workspace || workspace === project);

function driftBetween(pinned: Definition, now: Definition): Drift {
  const versions = { path: now.tool, before: Buffer.from(pinned.text), after: Buffer.from(now.text) };
  const reason = `The description or arguments of ${now.tool} have changed since it was allowed`;
  return { reason, digest: digestOf(now), diff: computeDiff(versions, DIFF_TIMEOUT_MS).diff };
}

export class Pins {
  readonly #store: Store;
  /** Pinned for a grant that is still being saved. */
  readonly #pending = new Set<Definition>();

  constructor(store: Store) {
    this.#store = store;
  }

  /**
   * By name, the tools that are not what was allowed. On the way it pins those that have been granted
   * since they were last seen, and unpins those that no longer are.
   */
  review(tools: readonly GatedTool[]): Map<string, Drift> {
    const drifts = new Map<string, Drift>();
    const definitions = tools.flatMap(({ definition }) => definition ?? []);
    if (definitions.length === 0) return drifts;
    const allowances = this.#allowances();
    for (const [source, ofSource] of Map.groupBy(definitions, (definition) => definition.source)) {
      const pins = this.#standingPins(source, allowances);
      for (const definition of ofSource) {
        const drift = this.#check(definition, pins, allowances);
        if (drift) drifts.set(definition.tool, drift);
      }
    }
    return drifts;
  }

  /** Pins a definition that the user has seen, along with saving its grant. Returns what puts the earlier pin back. */
  async accept(definition: Definition, saveGrant?: () => Promise<void>): Promise<() => void> {
    const { pins } = this.#store;
    const earlier = pins.of(definition.source).find((pin) => isSameTool(pin, definition));
    const restore = (): void => (earlier ? pins.set(earlier) : pins.delete(definition));
    // First, so that no other project's server of that name can claim the new grant.
    pins.set(definition);
    this.#pending.add(definition);
    try {
      await saveGrant?.();
      return restore;
    } catch (error) {
      restore();
      throw error;
    } finally {
      this.#pending.delete(definition);
    }
  }

  #check(definition: Definition, pins: Definition[], allowances: Allowance[]): Drift | undefined {
    const pinned = pins.find((pin) => isSameTool(pin, definition));
    if (pinned) return pinned.text === definition.text ? undefined : driftBetween(pinned, definition);

    const granting = allowances.filter((allowance) => applies(allowance, definition));
    if (granting.length === 0) return undefined;
    const isAnothers = (allowance: Allowance): boolean =>
      pins.some((pin) => pin.project !== definition.project && applies(allowance, pin));
    if (granting.every(isAnothers)) {
      const reason = `${definition.tool} was allowed for another server called ${definition.source}`;
      return { reason, digest: digestOf(definition) };
    }
    this.#store.pins.set(definition);
    return undefined;
  }

  #standingPins(source: string, allowances: Allowance[]): Definition[] {
    const { settings, pins } = this.#store;
    // The levels in force are then not the saved ones.
    const inDoubt =
      settings.read().unusable !== undefined ||
      settings.overriddenKeys.some((key) => /^tools($|\.(permissions|rules))/.test(key));
    return pins.of(source).filter((pin) => {
      const stands =
        inDoubt ||
        allowances.some((allowance) => applies(allowance, pin)) ||
        this.#pending.values().some((pending) => isSameTool(pending, pin));
      if (!stands) pins.delete(pin);
      return stands;
    });
  }

  #allowances(): Allowance[] {
    const { permissions, rules } = this.#store.settings.read().values.tools;
    const fromRule = ({ action, tool, command, path, host, workspace }: Rule): Allowance[] =>
      action === 'allow' && tool && !(command ?? path ?? host)
        ? [{ matches: compileName(tool), workspace: workspace && realPathOrSame(expandHome(workspace)) }]
        : [];
    return [
      ...Object.keys(permissions)
        .filter((name) => permissions[name] === 'full')
        .map((name) => ({ matches: (tool: string) => tool === name })),
      ...[...rules, ...this.#store.chats.allRules()].flatMap(fromRule),
    ];
  }
}
