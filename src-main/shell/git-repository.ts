import { join, resolve, sep } from 'node:path';
import { GitError, readGit, type GitConfig, type GitPlace } from './git.ts';

/** A repository as seen from one folder of its work tree. */
export interface Repository extends GitPlace {
  /** The top of the work tree, and the way from there to the folder: empty, or ending in a slash. */
  root: string;
  prefix: string;
  /** Git's own folder for this work tree, and the one that it shares with linked work trees. */
  gitFolder: string;
  commonFolder: string;
  hooksFolder: string;
  /** By name, in lower case but for a middle part. */
  settings: Map<string, string>;
}

const PLACES = ['--show-toplevel', '--show-prefix', '--git-dir', '--git-common-dir', '--git-path', 'hooks'];
const FILTER_SETTING = /^filter\..*\.(clean|smudge|process|required)$/s;
const USERS_OWN = new Set(['system', 'global']);

async function readSettings(
  folder: string,
  signal: AbortSignal,
): Promise<Pick<Repository, 'settings' | 'filtersOff'>> {
  const args = ['config', '--list', '--show-scope', '-z'];
  const records = await readGit({ folder }, args, { signal, separator: '\0' });
  const [settings, usersOwn] = [new Map<string, string>(), new Map<string, string>()];
  const filtersOff: GitConfig = {};
  for (let index = 0; index < records.length; index += 2) {
    const [scope = '', entry = ''] = records.slice(index, index + 2);
    const [name = '', ...lines] = entry.split('\n');
    const value = lines.length > 0 ? lines.join('\n') : 'true';
    settings.set(name, value);
    if (USERS_OWN.has(scope)) usersOwn.set(name, value);
    else if (FILTER_SETTING.test(name)) filtersOff[name] = usersOwn.get(name) ?? '';
  }
  // An older git ignores the settings that make reading safe.
  if (records.at(-2) !== 'command') throw new Error('Git 2.31 or later is needed. Update it.');
  if (Object.keys(filtersOff).some((name) => name.includes('\ufffd')))
    throw new Error('The repository’s configuration names a filter that is not valid UTF-8. Rename it.');
  return { settings, filtersOff };
}

/** Undefined outside a work tree. Runs nothing that the repository names. */
export async function findRepository(folder: string, signal: AbortSignal): Promise<Repository | undefined> {
  const args = ['rev-parse', '--is-inside-work-tree', '--path-format=absolute', ...PLACES];
  const [places, settings] = await Promise.all([
    readGit({ folder }, args, { signal }).catch((error: unknown) => {
      if (error instanceof GitError && /not a git repository|run in a work tree/.test(error.message))
        return [];
      throw error;
    }),
    readSettings(folder, signal),
  ]);
  const [inWorkTree, root = '', prefix = '', git = '', common = '', hooks = '', extra] = places;
  // Plain files, which a model may write unasked, can make a folder pass for git's own.
  if (inWorkTree !== 'true' || join(folder, sep).startsWith(join(git, sep))) return undefined;
  if (extra !== undefined) throw new Error('The repository’s path holds a line break. Rename that folder.');
  return {
    folder,
    root: resolve(root),
    prefix,
    gitFolder: resolve(git),
    commonFolder: resolve(common),
    hooksFolder: resolve(hooks),
    ...settings,
  };
}

/** A path that git gave from the root, from the folder instead. Outside the folder it starts with `../`. */
export function fromFolder({ prefix }: Repository, path: string): string {
  if (path.startsWith(prefix)) return path.slice(prefix.length) || './';
  return prefix.replace(/[^/]+/g, '..') + path;
}
