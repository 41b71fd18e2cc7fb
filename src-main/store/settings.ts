import { dirname, join } from 'node:path';
import { deleteProperty, getProperty, hasProperty, setProperty } from 'dot-prop';
import { inTurns } from '#main/common/abort.ts';
import { Emitter } from '#main/common/emitter.ts';
import { messageOf, UsageError } from '#main/common/errors.ts';
import type { SettingsChanges, SettingsProblem } from '#preload/settings.ts';
import { loadConf, readJsonText, withFileLock, writeJson, type StoreLoader } from './json-file.ts';
import { secretKeysIn, takeMcpSecrets } from './mcp-secrets.ts';
import { Secrets } from './secrets.ts';
import { keyPath, schemaAt, type Settings } from './settings-schema.ts';
import {
  brokenServers,
  isJsonObject,
  overridesIn,
  parseJsonObject,
  unknownKeys,
  validate,
  walk,
  withOverrides,
  type Json,
} from './settings-text.ts';

/** A new object whenever the file changes, so whatever is derived from it can be kept by identity. */
export interface SettingsState {
  /** Holds no secrets. */
  values: Settings;
  problems: SettingsProblem[];
  /** Set while no good file has been seen. `values` are then the defaults, and must allow nothing. */
  unusable?: string;
}

/** Removes the secrets from `json` and returns them by key. */
function takeSecrets(json: Json): Map<string, string> {
  const secrets = new Map<string, string>();
  for (const [path, value] of walk(json)) {
    if (path[1] === 'mcp_servers') {
      if (path.length === 3 && isJsonObject(value)) takeMcpSecrets(value, secrets);
    } else if (typeof value === 'string' && path.at(-1) === 'api_key') {
      secrets.set(path.join('.'), value.trim());
      deleteProperty(json, path);
    }
  }
  return secrets;
}

const isWithin = (key: string, parent: string): boolean =>
  keyPath(parent).every((segment, index) => keyPath(key)[index] === segment);

export class SettingsStore {
  readonly path: string;
  readonly secrets: Secrets;
  readonly changed = new Emitter();
  readonly #overrides: Json;
  readonly #loadStore: StoreLoader;
  #text: string | undefined;
  #state: SettingsState = {
    values: validate({}),
    problems: [],
    unusable: 'The settings have not been read.',
  };
  /** From the environment, or from the file until they have moved. */
  #looseSecrets = new Map<string, string>();
  readonly #takeTurn = inTurns();
  #stopWatching: (() => Promise<void>) | undefined;

  constructor(home: string, loadStore = loadConf, env = process.env) {
    this.path = join(home, 'settings.json');
    this.secrets = new Secrets(home);
    this.#overrides = overridesIn(env);
    this.#loadStore = loadStore;
  }

  /** Compares the file's text each time, so that no call runs on a policy that a watcher has yet to report. */
  read(): SettingsState {
    let text: string | undefined;
    try {
      text = readJsonText(this.path);
      if (text === this.#text) return this.#state;
      this.#state = this.#parse(text);
    } catch (error) {
      if (text === undefined && this.#text === undefined && this.#state.problems.length > 0)
        return this.#state;
      this.#state = this.#lastGood(messageOf(error));
    }
    this.#text = text;
    queueMicrotask(() => this.changed.emit());
    return this.#state;
  }

  get overriddenKeys(): string[] {
    return Object.keys(this.#overrides);
  }

  isOverridden(key: string): boolean {
    return this.overriddenKeys.some((overridden) => isWithin(key, overridden));
  }

  hasSecret(key: string): boolean {
    this.read();
    return Boolean(this.#looseSecrets.get(key)) || this.secrets.keys().includes(key);
  }

  async secret(key: string): Promise<string | undefined> {
    this.read();
    return this.#looseSecrets.get(key) || (await this.secrets.get(key));
  }

  /**
   * Saves all of the changes or none. Pass a function when they depend on what is saved: it runs under
   * the lock, on the file as it is then, without the environment's overrides.
   */
  change(changes: SettingsChanges | ((saved: Settings) => SettingsChanges)): Promise<void> {
    return this.#takeTurn(() => withFileLock(this.path, () => this.#write(changes)));
  }

  /** For a secret that no setting holds, such as a token from signing in. Undefined deletes it. */
  keepSecret(key: string, value: string | undefined): Promise<void> {
    const save = (): Promise<void> => (value ? this.secrets.set(key, value) : this.secrets.delete(key));
    return this.#takeTurn(() => withFileLock(this.path, save));
  }

  /** Reports outside edits as they happen, rather than at the next `read`. */
  async watch(): Promise<void> {
    const { watch } = await import('chokidar');
    const home = dirname(this.path);
    // The folder is watched, since the file may not exist yet and editors replace it.
    const watcher = watch(home, {
      depth: 0,
      ignoreInitial: true,
      ignored: (path) => ![home, this.path].includes(join(path)),
      awaitWriteFinish: { stabilityThreshold: 30, pollInterval: 10 },
    });
    this.#stopWatching = () => watcher.close();
    // With the system's watches used up, edits still count from the next call on.
    watcher.on('all', () => this.read()).on('error', () => {});
    await new Promise<void>((resolve) => watcher.once('ready', resolve));
    this.read();
  }

  async close(): Promise<void> {
    await this.#stopWatching?.();
    await this.#takeTurn(async () => {});
  }

  #parse(text: string): SettingsState {
    const json = parseJsonObject(text);
    validate(json, text);
    const values = withOverrides(json, this.#overrides);
    this.#looseSecrets = takeSecrets(values);
    // If the move fails, as in a read-only home, the secret goes on working from where it is.
    if (takeSecrets(json).size > 0) this.change({}).catch(() => {});
    const unknown = unknownKeys(json);
    const warnings = Array.from(
      brokenServers(json),
      ([name, problem]) => `settings.json: the MCP server ${JSON.stringify(name)} is left out (${problem}).`,
    );
    if (unknown.length > 0)
      warnings.push(`settings.json has keys that this version does not use: ${unknown.join(', ')}.`);
    return { values, problems: warnings.map((message) => ({ severity: 'warning', message })) };
  }

  #lastGood(problem: string): SettingsState {
    const { values, unusable } = this.#state;
    const meanwhile = unusable
      ? 'No tool runs until it is mended.'
      : 'The last good settings hold until it is mended.';
    const message = `${problem} ${meanwhile}`;
    return { values, problems: [{ severity: 'error', message }], unusable: unusable && message };
  }

  async #write(request: Parameters<SettingsStore['change']>[0]): Promise<void> {
    const text = readJsonText(this.path);
    let json: Json;
    try {
      json = parseJsonObject(text);
    } catch (error) {
      throw new Error(`Nothing was saved. Mend this first: ${messageOf(error)}`);
    }
    const changes = Object.entries(typeof request === 'function' ? request(validate(json, text)) : request);
    const brokenBefore = brokenServers(json);
    for (const [key, value] of changes) {
      const path = keyPath(key);
      if (!schemaAt(path) && !(value === null && hasProperty(json, path))) {
        throw new UsageError(`There is no setting called ${key}.`);
      }
      if (value === null) deleteProperty(json, path);
      else setProperty(json, path, structuredClone(value));
      if (value !== null && getProperty(json, path) === undefined)
        throw new UsageError(`${key} is not a usable name.`);
    }
    validate(json);
    for (const [name, problem] of brokenServers(json)) {
      if (brokenBefore.get(name) !== problem) throw new UsageError(`tools.mcp_servers.${name}: ${problem}.`);
    }

    // Secrets are stored before they leave the file, and dropped only after their settings have.
    const secrets = takeSecrets(json);
    for (const [key, value] of secrets)
      await (value ? this.secrets.set(key, value) : this.secrets.delete(key));
    await writeJson(this.path, json, this.#loadStore);
    const removed = changes.filter(([, value]) => value === null).map(([key]) => key);
    for (const key of removed.length > 0 ? this.secrets.keys() : []) {
      if (removed.some((parent) => isWithin(key, parent))) await this.secrets.delete(key);
    }
    const stillUsed = secretKeysIn(JSON.stringify(json));
    for (const key of secretKeysIn(text)) if (!stillUsed.includes(key)) await this.secrets.delete(key);
    // A change to a secret alone leaves the text as it was, and must still be announced.
    this.#text = undefined;
    this.read();
  }
}
