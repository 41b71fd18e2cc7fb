import { dirname, join } from 'node:path';
import { peek } from './locate.ts';

/** The folder itself and those above it, nearest first. */
export function* upwardsFrom(folder: string): Generator<string> {
  yield folder;
  if (dirname(folder) !== folder) yield* upwardsFrom(dirname(folder));
}

/** The top of the git work tree that holds the folder. `.git` may be a folder or, in a linked one, a file. */
export function repositoryOf(folder: string): string | undefined {
  return upwardsFrom(folder).find((candidate) => peek(join(candidate, '.git')));
}
