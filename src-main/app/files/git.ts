// What the window shows of git. Where git is missing or fails, that is nothing.
import { join } from 'node:path';
import { gitStatus, type GitEntry } from '#main/shell/git-status.ts';
import { readGit } from '#main/shell/git.ts';
import { peek } from '#main/workspace/locate.ts';
import { repositoryOf } from '#main/workspace/repository.ts';
import type { GitMark } from '#preload/files.ts';

const TIMEOUT_MS = 30_000;
/** Git lists untracked files last, so they are the ones to go without. */
const MAX_MARKS = 10_000;

let known: { stamp: string; branch: Promise<string | null> } | undefined;

/** Asked after every change to a file, so git is started only when the branch can have changed. */
export async function branchOf(folder: string): Promise<string | null> {
  const repository = repositoryOf(folder);
  if (!repository) return null;
  // Git replaces these files to change them. A linked work tree keeps them elsewhere, and is asked each time.
  const [head, tables] = ['HEAD', 'reftable/tables.list'].map((name) => peek(join(repository, '.git', name)));
  const stamp = JSON.stringify([repository, head?.ino, head?.ctimeMs, tables?.ino, tables?.ctimeMs]);
  if (!head || known?.stamp !== stamp) {
    const branch = readGit({ folder }, ['branch', '--show-current'], {
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    known = {
      stamp,
      branch: branch.then(
        ([name]) => name || 'detached HEAD',
        () => null,
      ),
    };
  }
  return known.branch;
}

function markOf({ staged, unstaged }: GitEntry): GitMark {
  const change = unstaged === 'modified' ? (staged ?? unstaged) : (unstaged ?? staged);
  return !change || change === 'ignored' ? 'modified' : change;
}

export async function marksIn(folder: string): Promise<[string, GitMark][]> {
  if (!repositoryOf(folder)) return [];
  const status = await gitStatus(folder, AbortSignal.timeout(TIMEOUT_MS)).catch(() => undefined);
  const entries = status?.entries.slice(0, MAX_MARKS) ?? [];
  return entries.map((entry) => [entry.path.replace(/\/$/, ''), markOf(entry)]);
}
