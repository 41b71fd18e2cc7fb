import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { codeOf } from '#main/common/errors.ts';

interface StoreOptions {
  cwd: string;
  name: string;
  configName: string;
  configFileMode: number;
  serialize(value: unknown): string;
  deserialize(text: string): Record<string, unknown>;
}

/** Loads electron-store in the window, and its parent, conf, everywhere else. */
export type StoreLoader = () => Promise<{
  default: new (options: StoreOptions) => { store: Record<string, unknown> };
}>;

export const loadConf: StoreLoader = () => import('conf');

/** The text of a JSON file; one that does not exist reads as an empty object. */
export function readJsonText(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return '{}';
    throw error;
  }
}

/** Replaces the file in one step, readable by the user alone. */
export async function writeJson(
  path: string,
  json: Record<string, unknown>,
  loadStore: StoreLoader,
): Promise<void> {
  const { default: Store } = await loadStore();
  const name = basename(path, '.json');
  const file = new Store({
    cwd: dirname(path),
    name,
    configName: name,
    configFileMode: 0o600,
    serialize: (value) => `${JSON.stringify(value, null, 2)}\n`,
    // The caller has merged already, so what the file held is of no interest.
    deserialize: () => ({}),
  });
  file.store = json;
}

/** Keeps other processes from changing the file until `task` is done. */
export async function withFileLock<Result>(path: string, task: () => Promise<Result>): Promise<Result> {
  const { lock } = await import('proper-lockfile');
  const release = await lock(path, {
    realpath: false,
    stale: 5000,
    retries: { retries: 300, minTimeout: 5, maxTimeout: 50, randomize: true },
    // The default throws from a timer, and a laptop that sleeps mid-write would crash the app.
    onCompromised: () => {},
  });
  try {
    return await task();
  } finally {
    await release().catch(() => {});
  }
}
