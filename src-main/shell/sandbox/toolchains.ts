// Programs and settings that ordinary work needs, and that may lie in a folder that is otherwise hidden.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { namedInConfig } from '#main/workspace/git-folders.ts';
import { peek, realPathOrSame } from '#main/workspace/locate.ts';
import { isInside } from '#main/workspace/paths.ts';
import { isInsideAny, outermost } from './nesting.ts';

const NAMES_A_TOOLCHAIN =
  /(?<!^XDG_.*)_(HOME|ROOT|PREFIX)$|^(GOROOT|GOPATH|VIRTUAL_ENV|GIT_CONFIG_GLOBAL|SSL_CERT_FILE|NODE_EXTRA_CA_CERTS)$/;

function linksIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

/** Settings are often links into a folder of dot files, and git without its settings knows no author. */
function settingsFiles(): string[] {
  const home = homedir();
  return [
    ...linksIn(home).filter((path) => basename(path).startsWith('.')),
    ...['.config', '.config/git'].flatMap((name) => linksIn(join(home, name))),
    ...['.gitconfig', '.config/git/config'].flatMap((name) => namedInConfig(join(home, name))),
  ];
}

/** Those that lie within the `hidden` folders. */
export function toolchainPaths(
  env: NodeJS.ProcessEnv,
  { hidden, workspace }: { hidden: readonly string[]; workspace: string },
): string[] {
  // A command could turn a name in the workspace into a link to anything.
  const placesOf = (paths: string[]): string[] =>
    paths
      .filter((path) => isAbsolute(path) && !isInside(workspace, path))
      .flatMap((path) => [path, realPathOrSame(path)])
      .filter((path) => isInsideAny(hidden, path) && peek(path));
  // A program in `bin` needs the `lib` beside it.
  const installation = (folder: string): string =>
    /^(s?bin|condabin)$/.test(basename(folder)) &&
    peek(join(folder, '../lib')) &&
    isInsideAny(hidden, dirname(folder))
      ? dirname(folder)
      : folder;
  const named = Object.entries(env).flatMap(([name, value = '']) =>
    NAMES_A_TOOLCHAIN.test(name) ? value : [],
  );
  return outermost([
    ...placesOf((env.PATH ?? '').split(delimiter)).map(installation),
    ...placesOf([...settingsFiles(), ...named]),
  ]);
}
