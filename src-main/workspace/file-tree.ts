import { readdirSync, type Dirent } from 'node:fs';
import { join, sep } from 'node:path';
import {
  enter,
  IGNORE_FILES,
  IGNORE_SOURCES,
  ignoresAround,
  isIgnored,
  patternsAbove,
  readPatterns,
  type Ignores,
} from './ignores.ts';
import { peek } from './locate.ts';
import { CLOCK_GRAIN_MS, isUnchangedSince, type Moment } from './unchanged.ts';

interface Folder {
  path: string;
  /** Below the tree's top, ending in a slash; empty for the top itself. */
  prefix: string;
  /** Undefined if the folder must be read again whatever its times say. */
  stamp?: { ino: number; ctimeMs: number; mtimeMs: number };
  /** The text of its ignore files; undefined if it can have none. */
  patterns?: string;
  isRepository: boolean;
  outer?: Ignores;
  inner: Ignores;
  files: string[];
  folders: Folder[];
}

const newFolder = (path: string, prefix: string): Folder => ({
  path,
  prefix,
  isRepository: false,
  inner: [],
  files: [],
  folders: [],
});

function entriesOf(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}

/**
 * The files below a folder that the project does not ignore. Links are listed and never followed.
 * Each listing checks every folder's times and reads only those that changed, so it is never stale
 * and needs none of the system's watches.
 */
export class FileTree {
  readonly #top: Folder;
  #around: { patterns: string; ignores: Ignores } | undefined;

  constructor(path: string) {
    this.#top = newFolder(path, '');
  }

  /** Paths below the top, with forward slashes. */
  files(): string[] {
    const all: string[] = [];
    for (const folder of this.#folders()) for (const file of folder.files) all.push(file);
    return all;
  }

  /** Whether a search of the tree would find just what it found then. */
  isUnchangedSince(moment: Moment): boolean {
    const hasSamePatterns = (folder: string): boolean =>
      IGNORE_FILES.map((name) => join(folder, name)).every(
        (path) => !peek(path) || isUnchangedSince(path, moment),
      );
    const base = join(this.#top.path, sep);
    return this.#folders().every(
      ({ path, patterns, files }) =>
        isUnchangedSince(path, moment) &&
        (patterns === undefined || hasSamePatterns(path)) &&
        files.every((file) => isUnchangedSince(base + file, moment)),
    );
  }

  *#folders(): Generator<Folder> {
    const pending = [{ folder: this.#top, outer: this.#ignoresAround() }];
    for (let next; (next = pending.pop());) {
      const { folder, outer } = next;
      refresh(folder, outer);
      yield folder;
      for (const child of folder.folders) pending.push({ folder: child, outer: folder.inner });
    }
  }

  #ignoresAround(): Ignores {
    const patterns = patternsAbove(this.#top.path).texts.join('\0');
    if (this.#around?.patterns !== patterns)
      this.#around = { patterns, ignores: ignoresAround(this.#top.path) };
    return this.#around.ignores;
  }
}

function refresh(folder: Folder, outer: Ignores): void {
  const stats = peek(folder.path);
  const { stamp } = folder;
  const sameEntries =
    stamp && stamp.ino === stats?.ino && stamp.ctimeMs === stats.ctimeMs && stamp.mtimeMs === stats.mtimeMs;
  const samePatterns = (): boolean =>
    folder.patterns === undefined || folder.patterns === readPatterns(folder.path);
  if (sameEntries && folder.outer === outer && samePatterns()) return;

  const settled = stats && Date.now() - stats.ctimeMs > CLOCK_GRAIN_MS;
  folder.stamp = settled ? { ino: stats.ino, ctimeMs: stats.ctimeMs, mtimeMs: stats.mtimeMs } : undefined;
  const entries = stats?.isDirectory() ? entriesOf(folder.path) : [];
  const patterns = entries.some((entry) => IGNORE_SOURCES.has(entry.name))
    ? readPatterns(folder.path)
    : undefined;
  const isRepository = entries.some((entry) => entry.name === '.git');
  // Keeping the same object tells the folders below that nothing changed for them.
  if (folder.outer !== outer || folder.patterns !== patterns || folder.isRepository !== isRepository) {
    folder.inner = enter(isRepository ? [] : outer, folder.path, patterns ?? '');
  }
  Object.assign(folder, { outer, patterns, isRepository });

  const known = new Map(folder.folders.map((child) => [child.path, child]));
  const base = folder.path.endsWith(sep) ? folder.path : folder.path + sep;
  [folder.files, folder.folders] = [[], []];
  for (const entry of entries) {
    const path = base + entry.name;
    if (entry.name === '.git' || isIgnored(folder.inner, path, entry.isDirectory())) continue;
    if (entry.isDirectory())
      folder.folders.push(known.get(path) ?? newFolder(path, `${folder.prefix}${entry.name}/`));
    else folder.files.push(folder.prefix + entry.name);
  }
}
