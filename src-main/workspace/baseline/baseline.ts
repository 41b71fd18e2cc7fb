import { readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Emitter } from '#main/common/emitter.ts';
import type { PathChange, PathState } from '#main/store/changes.ts';
import { isSameState, MISSING } from '../checkpoints/capture.ts';
import { enter, IGNORE_SOURCES, ignoresAround, isIgnored, readPatterns, type Ignores } from '../ignores.ts';
import { peek } from '../locate.ts';
import { CLOCK_GRAIN_MS } from '../unchanged.ts';
import { Copies } from './copies.ts';
import { canWatch, watchFolder } from './watches.ts';

const MAX_ENTRIES = 250_000;
/** An ignored folder beyond either of these is a build or a dependency, and is left out. */
const BULK = { entries: 1000, bytes: 32 * 2 ** 20 };
const ALWAYS_IGNORED = new Set(['node_modules', '.venv']);
/** The kernel drops events silently when its queue is full; well before that, everything is looked at. */
const MAX_EVENTS = 2000;
/** A few writes raise no event, such as one through a hard link elsewhere. */
const FULL_SCAN_EVERY_MS = 5 * 60_000;
const SAVE_AFTER_BYTES = 256 * 2 ** 20;

export interface Entry {
  stamp: string;
  /** It changed so recently that it could change again and keep its stamp. */
  unsettled: boolean;
  state: PathState;
  /** Absent for a folder whose content is not covered. */
  folder?: Folder;
}

interface Folder {
  path: string;
  parent?: Folder;
  ignored: boolean;
  patterns: string;
  ignores?: { outer: Ignores; patterns: string; inner: Ignores };
  entries: Map<string, Entry>;
  unwatch?: () => void;
}

const stampOf = (stats: Stats): string =>
  stats.isDirectory() ? `${stats.ino}/` : `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;

function namesIn(path: string): string[] | undefined {
  try {
    return readdirSync(path);
  } catch {
    return undefined;
  }
}

function isBulky(top: string): boolean {
  const room = { ...BULK };
  const folders = [top];
  for (const folder of folders) {
    for (const name of namesIn(folder) ?? []) {
      const stats = peek(join(folder, name));
      if (--room.entries < 0 || (room.bytes -= stats?.isFile() ? stats.size : 0) < 0) return true;
      if (stats?.isDirectory()) folders.push(join(folder, name));
    }
  }
  return false;
}

/** The state of every path in a workspace, with copies of its files, kept current at little cost. Lives in a worker. */
export class Baseline {
  /** `covered` is false for a folder whose content has no copy. */
  readonly changed = new Emitter<PathChange & { covered: boolean }>();
  readonly copies: Copies;
  /** False once the workspace has proved too large to cover. */
  isComplete = true;
  readonly #root: Folder;
  readonly #skipped: string;
  readonly #around: Ignores;
  readonly #watching: boolean;
  readonly #folders = new Set<Folder>();
  /** Folders that may differ from the disk: an event came, or they have no watch. */
  #suspect = new Set<Folder>();
  /** Whether each outermost ignored folder is bulky, as found during this sync. */
  readonly #bulky = new Map<string, boolean>();
  #events = 0;
  #entries = 0;
  #lastFullScan: { at: number; root: number | undefined } | undefined;

  /** `skipped` is a folder never to look into. */
  constructor(root: string, store: string, skipped: string) {
    this.#root = { path: root, ignored: false, patterns: '', entries: new Map() };
    this.#folders.add(this.#root);
    this.#skipped = skipped;
    this.#around = ignoresAround(root);
    this.#watching = canWatch(root);
    this.copies = new Copies(store);
  }

  /** Afterwards, `changed` has told of everything that happened before the call. */
  async sync(): Promise<void> {
    // Two turns of the event loop are sure to include a whole poll, which drains the kernel's queue.
    await setImmediate();
    await setImmediate();
    const [last, root] = [this.#lastFullScan, peek(this.#root.path)?.ino];
    const isFull =
      !last ||
      last.root !== root ||
      this.#events > MAX_EVENTS ||
      performance.now() - last.at > FULL_SCAN_EVERY_MS;
    if (isFull) this.#lastFullScan = { at: performance.now(), root };
    const pending = [...(isFull ? this.#folders : this.#suspect)].sort(
      (one, other) => one.path.length - other.path.length,
    );
    [this.#suspect, this.#events] = [new Set(), 0];
    this.#bulky.clear();
    try {
      // The list grows as folders are found, so the shallow ones are covered first.
      for (const folder of pending) if (this.#folders.has(folder)) this.#scan(folder, pending);
    } catch (error) {
      for (const folder of pending) this.#suspect.add(folder);
      throw error;
    }
    this.copies.forgetSaved();
    if (!last && this.copies.written > 0) this.#save();
  }

  /** Call only while nobody needs a copy that has been replaced. */
  tidy(): void {
    if (this.copies.written > SAVE_AFTER_BYTES) this.#save();
  }

  *entries(): Generator<[path: string, entry: Entry]> {
    for (const folder of this.#folders)
      for (const [name, entry] of folder.entries) yield [join(folder.path, name), entry];
  }

  /** Whether the project ignores a file that the baseline covers. */
  ignores(segments: readonly string[]): boolean {
    const folder = segments
      .slice(0, -1)
      .reduce<Folder | undefined>((at, name) => at?.entries.get(name)?.folder, this.#root);
    return (
      folder !== undefined &&
      (folder.ignored || isIgnored(this.#ignoresIn(folder), join(this.#root.path, ...segments), false))
    );
  }

  close(): void {
    for (const folder of this.#folders) folder.unwatch?.();
  }

  #save(): void {
    const files = [...this.entries()].filter(([, { state }]) => state.type === 'file');
    const settled = files
      .filter(([, { unsettled }]) => !unsettled)
      .map(([path, { stamp, state }]) => [path, [stamp, state]]);
    this.copies.save(
      Object.fromEntries(settled),
      files.flatMap(([, { state }]) => (state.type === 'file' ? state.hash : [])),
    );
  }

  #ignoresIn(folder: Folder): Ignores {
    const outer = folder.parent ? this.#ignoresIn(folder.parent) : this.#around;
    const { patterns } = folder;
    if (folder.ignores?.outer !== outer || folder.ignores.patterns !== patterns) {
      folder.ignores = { outer, patterns, inner: enter(outer, folder.path, patterns) };
    }
    return folder.ignores.inner;
  }

  #scan(folder: Folder, pending: Folder[]): void {
    // Watched anew, since the folder may be a new one with the old one's inode; and before it is read.
    folder.unwatch?.();
    const onEvent = (): void => {
      this.#events += 1;
      this.#suspect.add(folder);
    };
    folder.unwatch = this.#watching ? watchFolder(folder.path, onEvent) : undefined;
    const names = namesIn(folder.path);
    if (!folder.unwatch || !names) this.#suspect.add(folder);
    // A folder that cannot be read has not thereby lost its files.
    if (!names && peek(folder.path)) return;

    folder.patterns = names?.some((name) => IGNORE_SOURCES.has(name)) ? readPatterns(folder.path) : '';
    const present = new Set(names);
    for (const name of folder.entries.keys()) if (!present.has(name)) this.#drop(folder, name);
    for (const name of present) this.#look(folder, name, pending);
  }

  #look(folder: Folder, name: string, pending: Folder[]): void {
    const path = join(folder.path, name);
    const stats = peek(path);
    const isOrdinary = stats && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
    let known = folder.entries.get(name);
    const stamp = stats && stampOf(stats);
    if (
      known &&
      (!isOrdinary || (known.stamp !== stamp && (known.state.type === 'folder' || stats.isDirectory())))
    ) {
      this.#drop(folder, name);
      known = undefined;
    }
    if (!isOrdinary || !stamp || (known?.stamp === stamp && !known.unsettled && !stats.isDirectory())) return;

    const unsettled = Date.now() - stats.ctimeMs < CLOCK_GRAIN_MS;
    const state = this.copies.take(path, stats, unsettled ? undefined : stamp);
    if (known) this.copies.release(known.state);
    else this.#entries += 1;
    const entry: Entry = { stamp, unsettled, state, folder: known?.folder };
    // A folder left out stays out: if it came in later, its files would look newly made, and undo would delete them.
    if (!known && stats.isDirectory()) entry.folder = this.#admit(folder, name, pending);
    folder.entries.set(name, entry);
    const isSame =
      known && (state.type === 'unknown' ? known.stamp === stamp : isSameState(known.state, state));
    if (!isSame) this.#report(path, known?.state ?? MISSING, state, entry);
  }

  #admit(parent: Folder, name: string, pending: Folder[]): Folder | undefined {
    const path = join(parent.path, name);
    if (name === '.git' || path === this.#skipped) return undefined;
    const ignored =
      parent.ignored || ALWAYS_IGNORED.has(name) || isIgnored(this.#ignoresIn(parent), path, true);
    if ((ignored && this.#isInBulk(path, parent)) || !namesIn(path)) return undefined;
    if (this.#entries > MAX_ENTRIES) {
      this.isComplete = false;
      return undefined;
    }
    const folder: Folder = { path, parent, ignored, patterns: '', entries: new Map() };
    this.#folders.add(folder);
    pending.push(folder);
    return folder;
  }

  /** Judged by the outermost ignored folder, or one that began small would be copied piece by piece as it grew. */
  #isInBulk(path: string, parent: Folder | undefined): boolean {
    if (parent?.ignored) return this.#isInBulk(parent.path, parent.parent);
    const bulky = this.#bulky.get(path) ?? isBulky(path);
    this.#bulky.set(path, bulky);
    return bulky;
  }

  #drop(parent: Folder, name: string): void {
    const entry = parent.entries.get(name);
    if (!entry) return;
    const { folder } = entry;
    if (folder) {
      for (const child of folder.entries.keys()) this.#drop(folder, child);
      folder.unwatch?.();
      this.#folders.delete(folder);
    }
    parent.entries.delete(name);
    this.#entries -= 1;
    this.copies.release(entry.state);
    this.#report(join(parent.path, name), entry.state, MISSING, entry);
  }

  #report(path: string, before: PathState, after: PathState, entry: Entry): void {
    this.changed.emit({
      path,
      before,
      after,
      covered: entry.state.type !== 'folder' || entry.folder !== undefined,
    });
  }
}
