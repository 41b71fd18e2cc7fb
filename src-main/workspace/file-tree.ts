import { readdirSync, type Dirent } from 'node:fs';
import { sep } from 'node:path';
import { enter, IGNORE_SOURCES, isIgnored, readPatterns, type Ignores } from './ignores.ts';
import { peek } from './locate.ts';
import { repositoryOf, upwardsFrom } from './repository.ts';

/** The coarsest clock of a common disk. A folder changed this recently can change again unnoticed. */
const CLOCK_GRAIN_MS = 2000;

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
  forEach(visit: (path: string) => void): void {
    const descend = (folder: Folder, outer: Ignores): void => {
      refresh(folder, outer);
      for (const file of folder.files) visit(file);
      for (const child of folder.folders) descend(child, folder.inner);
    };
    descend(this.#top, this.#ignoresAround());
  }

  #ignoresAround(): Ignores {
    const above = [...upwardsFrom(this.#top.path)];
    const repository = repositoryOf(this.#top.path);
    const folders = above.slice(1, repository ? above.indexOf(repository) + 1 : undefined).toReversed();
    const texts = folders.map(readPatterns);
    const patterns = texts.join('\0');
    if (this.#around?.patterns !== patterns) {
      const ignores = folders.reduce<Ignores>(
        (outer, folder, index) => enter(outer, folder, texts[index] ?? ''),
        [],
      );
      this.#around = { patterns, ignores };
    }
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
