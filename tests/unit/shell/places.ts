import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { tempFolder } from '#tests/support/folders.ts';

/** Makes the folder a repository, and returns a way to run git there. */
export function gitIn(cwd) {
  const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8' }).trim();
  git('init', '-q');
  git('config', 'user.name', 'T');
  git('config', 'user.email', 't@example.test');
  return git;
}

/** Moves the user's home to a folder of the test's, outside /tmp so that it is not hidden merely for being there. */
export function fakeHome(tree) {
  vi.stubEnv('TMPDIR', join(import.meta.dirname, '../../../node_modules'));
  const home = tempFolder(tree);
  vi.unstubAllEnvs().stubEnv('HOME', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  return home;
}

export const confinedTo = (workspace, more = {}) => ({
  workspace,
  writable: [workspace],
  readOnly: [],
  hidden: [],
  seesUserFolders: false,
  mayConnect: async () => false,
  ...more,
});
