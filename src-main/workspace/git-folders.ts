// The parts of a repository that decide which programs git runs.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { peek, realPathOrSame } from './locate.ts';
import { expandHome, isInside } from './paths.ts';
import { upwardsFrom } from './repository.ts';

const CONTROL_FILES = ['config', 'config.worktree', 'commondir', 'gitdir'];
const MAX_BYTES = 2 ** 20;

function textOf(path: string): string {
  const stats = peek(path);
  return stats?.isFile() && stats.size < MAX_BYTES ? readFileSync(path, 'utf8') : '';
}

const childrenOf = (folder: string): string[] =>
  peek(folder)?.isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : [];

const pointedTo = (file: string, text = textOf(file)): string | undefined =>
  text.trim() ? realPathOrSame(resolve(dirname(file), text.trim())) : undefined;

/** The folder with a repository's objects and branches, given its `.git`, which may be a folder or a pointer. */
export function commonGitFolder(dotGit: string): string | undefined {
  if (peek(dotGit)?.isDirectory()) return dotGit;
  const own = pointedTo(dotGit, /^gitdir: (.*)/.exec(textOf(dotGit))?.[1] ?? '');
  if (!own || !peek(join(own, 'HEAD'))) return undefined;
  // A project can ship a pointer to anywhere. A linked work tree's is answered by one that points back,
  if (pointedTo(join(own, 'gitdir')) === dotGit && basename(dirname(own)) === 'worktrees')
    return dirname(dirname(own));
  // and a submodule's leads into a repository above it.
  return upwardsFrom(dirname(dirname(dotGit))).some((folder) =>
    isInside(join(folder, '.git', 'modules'), own),
  )
    ? own
    : undefined;
}

/** Configuration, pointers and hook folders that exist in a git folder, and in those of its submodules and work trees. */
export function controlPaths(gitFolder: string): string[] {
  const own = [...CONTROL_FILES, 'hooks'].map((name) => join(gitFolder, name)).filter((path) => peek(path));
  // A submodule's name may have slashes, so its git folder can lie at any depth.
  const inModules = (folder: string): string[] =>
    childrenOf(folder).flatMap((child) =>
      peek(join(child, 'HEAD')) ? controlPaths(child) : inModules(child),
    );
  return [
    ...own,
    ...childrenOf(join(gitFolder, 'worktrees')).flatMap(controlPaths),
    ...inModules(join(gitFolder, 'modules')),
  ];
}

/** Files and folders elsewhere that the configuration hands control to: `core.hooksPath`, and includes. */
export function delegatedPaths(gitFolder: string, workTree: string): string[] {
  const settings = textOf(join(gitFolder, 'config')).matchAll(/^\s*(hookspath|path)\s*=\s*"?(.+?)"?\s*$/gim);
  const paths = Array.from(settings, ([, key, value = '']) =>
    resolve(key?.toLowerCase() === 'path' ? gitFolder : workTree, value),
  );
  return paths.map(realPathOrSame).filter((path) => peek(path) && !isInside(path, workTree));
}

/** The files that a configuration file includes, or names as its lists of ignores and attributes. */
export function namedInConfig(file: string): string[] {
  const settings = textOf(realPathOrSame(file)).matchAll(
    /^\s*(?:path|excludesfile|attributesfile)\s*=\s*"?(.+?)"?\s*$/gim,
  );
  return Array.from(settings, ([, value = '']) => resolve(dirname(file), expandHome(value))).filter((path) =>
    peek(realPathOrSame(path))?.isFile(),
  );
}

const PLAIN_CONFIG_LINE =
  /^\s*(\[(core|user|extensions|(remote|branch|submodule)( "[^"\\]*")?)\]|(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|precomposeunicode|objectformat|refstorage|name|email|fetch|remote|merge|active) = [^\\]*|url = (?![\w+.-]+::)[^\\]*)?\s*$/;

/** The files at a control path that could make git run a program. What `git init` and `git clone` write does not. */
export function riskyFiles(controlPath: string): string[] {
  const name = basename(controlPath);
  const stats = peek(controlPath);
  if (stats?.isDirectory())
    return childrenOf(controlPath).filter((path) => !path.endsWith('.sample') && !peek(path)?.isDirectory());
  if (!stats?.isFile() || stats.size >= MAX_BYTES) return [controlPath];
  if (name.startsWith('config'))
    return textOf(controlPath)
      .split('\n')
      .every((line) => PLAIN_CONFIG_LINE.test(line))
      ? []
      : [controlPath];
  const isUsualPointer =
    basename(dirname(dirname(controlPath))) === 'worktrees' && textOf(controlPath).trim() === '../..';
  return name === 'gitdir' || isUsualPointer ? [] : [controlPath];
}
