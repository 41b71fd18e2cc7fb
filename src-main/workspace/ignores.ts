// Which files a project ignores, by the same files and precedence as ripgrep.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { peek } from './locate.ts';
import { below } from './paths.ts';
import { repositoryOf, upwardsFrom } from './repository.ts';

/** Later ones win. */
export const IGNORE_FILES = ['.git/info/exclude', '.gitignore', '.ignore', '.rgignore'];
const MAX_BYTES = 2 ** 20;

/** The ignore files in force in a folder, innermost first. */
export type Ignores = readonly { folder: string; patterns: Ignore }[];

/** The names whose presence in a folder means that it has patterns to read. */
export const IGNORE_SOURCES = new Set(IGNORE_FILES.map((file) => file.split('/')[0]));

export function readPatterns(folder: string): string {
  return IGNORE_FILES.map((name) => {
    const path = join(folder, name);
    const stats = peek(path);
    try {
      return stats?.isFile() && stats.size < MAX_BYTES ? new TextDecoder().decode(readFileSync(path)) : '';
    } catch {
      return '';
    }
  })
    .filter(Boolean)
    .join('\n');
}

/** The folders above this one whose patterns reach it, outermost first, with those patterns. */
export function patternsAbove(folder: string): { folders: string[]; texts: string[] } {
  const above = [...upwardsFrom(folder)];
  const repository = repositoryOf(folder);
  const folders = above.slice(1, repository ? above.indexOf(repository) + 1 : undefined).toReversed();
  return { folders, texts: folders.map(readPatterns) };
}

const matcher = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true });

/** What is in force inside `folder`, given what is in force around it and its own patterns. */
export function enter(outer: Ignores, folder: string, patterns: string): Ignores {
  const kept = outer.map((layer) => {
    const relative = `${below(layer.folder, folder)}/`;
    if (!layer.patterns.ignores(relative)) return layer;
    // We were sent here, or an inner file lifted the pattern; it must not hide all that is inside.
    const lifted = `!/${relative.replace(/[\\*?[\]]/g, '\\$&')}`;
    return { folder: layer.folder, patterns: matcher().add(layer.patterns).add(lifted) };
  });
  return patterns ? [{ folder, patterns: matcher().add(patterns) }, ...kept] : kept;
}

/** What is in force around a folder, from the folders above it. */
export function ignoresAround(folder: string): Ignores {
  const { folders, texts } = patternsAbove(folder);
  return folders.reduce<Ignores>((outer, above, index) => enter(outer, above, texts[index] ?? ''), []);
}

export function isIgnored(ignores: Ignores, path: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of ignores) {
    const { ignored, unignored } = patterns.test(below(folder, path) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}
