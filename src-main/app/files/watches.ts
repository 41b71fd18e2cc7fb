import { watch, type FSWatcher } from 'node:fs';
import { codeOf } from '#main/common/errors.ts';
import { IGNORE_FILES } from '#main/workspace/ignores.ts';
import { shownBelow } from '#main/workspace/paths.ts';

export const MAX_WATCHES = 256;
const GATHER_MS = 100;

/**
 * Tells which of some folders had an entry change, at the cost of one system watch for each.
 * Chokidar would take one more for every file in them.
 */
export class FolderWatches {
  readonly #report: (folders: string[]) => void;
  /** Real paths, by the names that are reported. */
  #wanted = new Map<string, string>();
  readonly #open = new Map<string, FSWatcher>();
  readonly #changed = new Set<string>();

  constructor(report: (folders: string[]) => void) {
    this.#report = report;
  }

  /** Watches these and no others. False if some are left out, for the cap or by the system. */
  set(folders: [name: string, path: string][]): boolean {
    const earlier = this.#wanted;
    this.#wanted = new Map(folders.slice(0, MAX_WATCHES));
    for (const [name, path] of earlier) if (this.#wanted.get(name) !== path) this.#close(name);
    return this.#openAll() && folders.length <= MAX_WATCHES;
  }

  #openAll(): boolean {
    let complete = true;
    for (const [name, path] of this.#wanted) {
      if (this.#open.has(name)) continue;
      try {
        const watcher = watch(path, { persistent: false }, (kind, entry) => this.#note(name, kind, entry));
        watcher.on('error', () => this.#close(name));
        this.#open.set(name, watcher);
      } catch (error) {
        // A folder that is gone is picked up again when its parent tells of its return.
        if (codeOf(error) !== 'ENOENT') complete = false;
      }
    }
    return complete;
  }

  #close(name: string): void {
    this.#open.get(name)?.close();
    this.#open.delete(name);
  }

  #note(folder: string, kind: string, entry: string | null): void {
    if (this.#changed.size === 0) setTimeout(() => this.#flush(), GATHER_MS).unref();
    this.#changed.add(folder);
    if (entry === null) return;
    const child = shownBelow(folder, entry);
    if (IGNORE_FILES.includes(entry)) for (const name of this.#below(folder)) this.#changed.add(name);
    if (kind !== 'rename' || !this.#wanted.has(child)) return;
    // A watch stays with its folder, so one that was moved or made anew needs another.
    for (const name of [child, ...this.#below(child)]) {
      this.#close(name);
      this.#changed.add(name);
    }
  }

  #below(folder: string): string[] {
    return [...this.#wanted.keys()].filter((name) => name.startsWith(shownBelow(folder, '')));
  }

  #flush(): void {
    const folders = [...this.#changed];
    this.#changed.clear();
    this.#openAll();
    this.#report(folders);
  }
}
