import { hostname } from 'node:os';
import { digestOf } from '#main/common/digest.ts';
import { Emitter } from '#main/common/emitter.ts';
import { newId } from '#main/common/ids.ts';
import type { SettingsState, SettingsStore } from '#main/store/settings.ts';
import type { Store } from '#main/store/store.ts';
import { realFolder, realPathOrSame } from '#main/workspace/locate.ts';
import { expandHome } from '#main/workspace/paths.ts';
import type { Rule } from '#preload/policy.ts';
import type { SettingsChanges } from '#preload/settings.ts';
import type { Grant } from './grants.ts';
import { Pins } from './pins.ts';
import { buildPolicy, type GatedTool, type Policy } from './policy.ts';
import { compileRules, isSameRule } from './rules.ts';

const lacks = (rules: readonly Rule[], rule: Rule): boolean =>
  !rules.some((other) => isSameRule(rule, other));

/** Returns the folder's real path. Needs no database. */
export async function trustFolder(settings: SettingsStore, path: string, trusted: boolean): Promise<string> {
  // A folder that is gone can still be taken off the list.
  const real = (folder: string): string => realPathOrSame(expandHome(folder));
  const folder = trusted ? realFolder(path) : real(path);
  await settings.change(({ tools }) => {
    const others = tools.trusted_dirs.filter((other) => real(other) !== folder);
    return { 'tools.trusted_dirs': trusted ? [...others, folder] : others };
  });
  return folder;
}

/** Reads and changes what is permitted: levels, rules of every scope, trusted folders. */
export class Permissions {
  /** Anything that a decision depends on may have changed. */
  readonly changed = new Emitter();
  readonly pins: Pins;
  readonly #store: Store;
  readonly #policies = new WeakMap<SettingsState, Map<string, Policy>>();
  readonly #revocations = new Map<string, () => Promise<void>>();

  constructor(store: Store) {
    this.#store = store;
    this.pins = new Pins(store);
    store.settings.changed.on(() => this.changed.emit());
  }

  /** As of this moment. */
  policyFor(workspace: string, chatId?: string): Policy {
    const state = this.#store.settings.read();
    const known = this.#policies.get(state) ?? new Map<string, Policy>();
    const policy = known.get(workspace) ?? buildPolicy(state, workspace);
    this.#policies.set(state, known.set(workspace, policy));
    const chatRules = chatId ? this.#store.chats.rules(chatId) : [];
    if (chatRules.length === 0) return policy;
    const rules = [...policy.rules, ...compileRules(chatRules, workspace)];
    return { ...policy, rules, version: policy.version + JSON.stringify(chatRules) };
  }

  /** Adds, removes or replaces a rule, in the settings or in a chat's own rules. */
  async changeRule({ remove, add, chatId }: { remove?: Rule; add?: Rule; chatId?: string }): Promise<void> {
    await this.#changeRules(chatId, (rules) => {
      const kept = rules.filter((rule) => !(remove && isSameRule(rule, remove)));
      const place = remove ? rules.findIndex((rule) => isSameRule(rule, remove)) : -1;
      return add && lacks(kept, add) ? kept.toSpliced(place === -1 ? kept.length : place, 0, add) : kept;
    });
  }

  trust(path: string, trusted: boolean): Promise<string> {
    return trustFolder(this.#store.settings, path, trusted);
  }

  /** False if saving would fail, or an environment variable would hide what was saved. */
  canSave(grant: Grant): boolean {
    const { settings } = this.#store;
    if (grant.scope === 'chat') return true;
    const keys = [
      grant.full && `tools.permissions.${grant.full}`,
      grant.rules && 'tools.rules',
      grant.folders && 'tools.trusted_dirs',
      grant.machine && 'tools.no_sandbox_machines',
    ];
    const broken = settings.read().problems.some(({ severity }) => severity === 'error');
    return !broken && !keys.some((key) => key && settings.isOverridden(key));
  }

  /** Returns an id for `revoke`. */
  async save(grant: Grant, chatId: string | undefined): Promise<string> {
    const grantId = newId();
    const save = (): Promise<void> => this.#save(grantId, grant, chatId);
    if (!grant.pin) return save().then(() => grantId);
    const unpin = await this.pins.accept(grant.pin, save);
    const revoke = this.#revocations.get(grantId);
    this.#revocations.set(grantId, async () => {
      unpin();
      await revoke?.();
    });
    return grantId;
  }

  async #save(
    grantId: string,
    { scope, full, machine, rules = [], folders = [] }: Grant,
    chatId?: string,
  ): Promise<void> {
    const withRules = (saved: Rule[]): Rule[] => [...saved, ...rules.filter((rule) => lacks(saved, rule))];
    const withoutRules = (saved: Rule[]): Rule[] => saved.filter((rule) => lacks(rules, rule));
    if (scope === 'chat') {
      await this.#changeRules(chatId, withRules);
      this.#revocations.set(grantId, () => this.#changeRules(chatId, withoutRules));
      return;
    }

    const { settings } = this.#store;
    const levelKey = `tools.permissions.${full}`;
    const otherMachines = (names: string[]): string[] => names.filter((name) => name !== hostname());
    let levelBefore: SettingsChanges = {};
    await settings.change(({ tools }) => {
      if (full) levelBefore = { [levelKey]: tools.permissions[full] ?? null };
      return {
        ...(full && { [levelKey]: 'full' }),
        ...(machine && {
          'tools.no_sandbox_machines': [...otherMachines(tools.no_sandbox_machines), hostname()],
        }),
        ...(rules.length > 0 && { 'tools.rules': withRules(tools.rules) }),
        ...(folders.length > 0 && {
          'tools.trusted_dirs': [...new Set([...tools.trusted_dirs, ...folders])],
        }),
      };
    });
    this.#revocations.set(grantId, () =>
      settings.change(({ tools }) => ({
        // If the user has since turned the tool Off, it stays Off.
        ...(full && tools.permissions[full] === 'full' && levelBefore),
        ...(machine && { 'tools.no_sandbox_machines': otherMachines(tools.no_sandbox_machines) }),
        ...(rules.length > 0 && { 'tools.rules': withoutRules(tools.rules) }),
        ...(folders.length > 0 && {
          'tools.trusted_dirs': tools.trusted_dirs.filter((dir) => !folders.includes(dir)),
        }),
      })),
    );
  }

  /** Lets the grants that a tool has hold for it as it is now. `digest` is that of the change which the user saw. */
  async acceptChange(tool: GatedTool | undefined, digest: string): Promise<void> {
    if (!tool?.definition || digestOf(tool.definition) !== digest)
      throw new Error('The tool has changed again, or has gone. Look at it once more.');
    await this.pins.accept(tool.definition);
    this.changed.emit();
  }

  async revoke(grantId: string): Promise<void> {
    await this.#revocations.get(grantId)?.();
    this.#revocations.delete(grantId);
  }

  async #changeRules(chatId: string | undefined, change: (rules: Rule[]) => Rule[]): Promise<void> {
    if (!chatId) return this.#store.settings.change(({ tools }) => ({ 'tools.rules': change(tools.rules) }));
    this.#store.chats.changeRules(chatId, change);
    this.changed.emit();
  }
}
