// The folders under plugins/ in Sluice's home. Those that the user has enabled are tools.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, UsageError } from '#main/common/errors.ts';
import { defineOutsideTool } from '#main/gate/outside.ts';
import type { Registry } from '#main/gate/registry.ts';
import type { Tool } from '#main/gate/tool.ts';
import type { SettingsStore } from '#main/store/settings.ts';
import type { Store } from '#main/store/store.ts';
import type { PluginInfo } from '#preload/settings.ts';
import { readManifest, type Manifest } from './manifest.ts';
import { Plugin } from './plugin.ts';

export class Plugins {
  readonly folder: string;
  readonly #settings: SettingsStore;
  readonly #registry: Registry;
  readonly #active = new Map<string, Plugin>();
  readonly #stopFollowing: () => void;
  #closing: Promise<unknown> = Promise.resolve();

  constructor({ home, settings }: Store, registry: Registry) {
    this.folder = join(home, 'plugins');
    this.#settings = settings;
    this.#registry = registry;
    this.#stopFollowing = settings.changed.on(() => this.#sync());
    this.#sync();
  }

  /** Reads the manifests afresh, and brings the tools up to date with them. */
  list(): PluginInfo[] {
    this.#sync();
    const enabled = this.#enabled();
    const entries = existsSync(this.folder) ? readdirSync(this.folder, { withFileTypes: true }) : [];
    const present = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.'));
    return [...new Set([...present.map(({ name }) => name), ...enabled])].sort().map((name) => {
      const { manifest, problem } = this.#read(name);
      const { version, description } = manifest ?? {};
      return { name, enabled: enabled.includes(name), version, description, problem };
    });
  }

  async setEnabled(name: string, enabled: boolean): Promise<void> {
    const plugins = this.list();
    const plugin = plugins.find((each) => each.name === name);
    if (!plugin) {
      const others = plugins.length > 0 ? ` It has: ${plugins.map((each) => each.name).join(', ')}.` : '';
      throw new UsageError(`There is no plugin called ${name} in ${this.folder}.${others}`);
    }
    if (enabled && plugin.problem) throw new Error(`${name} cannot be enabled. ${plugin.problem}`);
    if (enabled === plugin.enabled) return;
    await this.#settings.change({ [`tools.plugins.${name}`]: enabled ? { enabled } : null });
  }

  async close(): Promise<void> {
    this.#stopFollowing();
    await Promise.all([this.#closing, ...Array.from(this.#active.values(), (plugin) => plugin.close())]);
  }

  #enabled(): string[] {
    const { plugins } = this.#settings.read().values.tools;
    return Object.keys(plugins).filter((name) => plugins[name]?.enabled);
  }

  #read(name: string): { manifest?: Manifest; problem?: string } {
    try {
      return { manifest: readManifest(this.folder, name) };
    } catch (error) {
      return { problem: messageOf(error) };
    }
  }

  #sync(): void {
    const enabled = this.#enabled();
    for (const name of new Set([...this.#active.keys(), ...enabled])) {
      const manifest = enabled.includes(name) ? this.#read(name).manifest : undefined;
      const before = this.#active.get(name);
      if (isDeepStrictEqual(manifest, before?.manifest)) continue;
      this.#closing = Promise.all([this.#closing, before?.close()]);
      const plugin = manifest && new Plugin(join(this.folder, name), manifest);
      if (plugin) this.#active.set(name, plugin);
      else this.#active.delete(name);
      this.#registry.provide(`plugin ${name}`, plugin ? [this.#toTool(name, plugin)] : []);
    }
  }

  #toTool(name: string, plugin: Plugin): Tool {
    const { description, schema, safe_to_retry: safeToRetry } = plugin.manifest;
    return defineOutsideTool({
      name: `plugin__${name}`,
      group: name,
      description,
      inputSchema: schema,
      hint: safeToRetry ? 'safe to retry' : undefined,
      call: async (args, context) => ({
        output: await plugin.call(args, context, this.#settings.read().values.tools.executor),
      }),
    });
  }
}
