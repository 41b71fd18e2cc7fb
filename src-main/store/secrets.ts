import { join } from 'node:path';
import type { AsyncEntry } from '@napi-rs/keyring';
import { messageOf } from '#main/common/errors.ts';
import { loadConf, readJsonText, writeJson } from './json-file.ts';

/** secrets.json lists every secret, and holds those for which there was no keychain. */
type Index = Record<string, { keychain: true } | { value: string }>;

/** Secrets by their settings key. Writers hold the settings lock. */
export class Secrets {
  readonly #home: string;
  readonly #path: string;

  constructor(home: string) {
    this.#home = home;
    this.#path = join(home, 'secrets.json');
  }

  /** Never touches the keychain, which may prompt. */
  keys(): string[] {
    return Object.keys(this.#index());
  }

  async get(key: string): Promise<string | undefined> {
    const stored = this.#index()[key];
    if (!stored || 'value' in stored) return stored?.value;
    try {
      return (await (await this.#entry(key)).getPassword()) ?? undefined;
    } catch (error) {
      throw new Error(
        `The system keychain would not give ${key}. Unlock it and try again. (${messageOf(error)})`,
      );
    }
  }

  async set(key: string, value: string): Promise<void> {
    const inKeychain = await this.#tryKeychain(key, (entry) => entry.setPassword(value));
    await writeJson(
      this.#path,
      { ...this.#index(), [key]: inKeychain ? { keychain: true } : { value } },
      loadConf,
    );
  }

  async delete(key: string): Promise<void> {
    const { [key]: stored, ...rest } = this.#index();
    if (!stored) return;
    if ('keychain' in stored) await this.#tryKeychain(key, (entry) => entry.deleteCredential());
    await writeJson(this.#path, rest, loadConf);
  }

  /** Where a new secret would go. */
  async backend(): Promise<'keychain' | 'file'> {
    return (await this.#tryKeychain('probe', (entry) => entry.getPassword())) ? 'keychain' : 'file';
  }

  #index(): Index {
    const text = readJsonText(this.#path);
    try {
      return JSON.parse(text) as Index;
    } catch {
      throw new Error(`${this.#path} is damaged. Delete it and enter your keys again.`);
    }
  }

  async #entry(key: string): Promise<AsyncEntry> {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Unpinned, Linux falls back to the kernel's keyring, which forgets everything at a restart.
    return new AsyncEntry(`Sluice (${this.#home})`, key, { linux: { store: 'secret-service' } });
  }

  async #tryKeychain(key: string, task: (entry: AsyncEntry) => Promise<unknown>): Promise<boolean> {
    try {
      await task(await this.#entry(key));
      return true;
    } catch {
      return false;
    }
  }
}
