// What the window shows of git. Where git is missing or fails, that is nothing.
import { gitStatus, type GitEntry } from '#main/shell/git-status.ts';
import { readGit } from '#main/shell/git.ts';
import { repositoryOf } from '#main/workspace/repository.ts';
import type { GitMark } from '#preload/files.ts';

const TIMEOUT_MS = 30_000;
/** Git lists untracked files last, so they are the ones to go without. */
const MAX_MARKS = 10_000;

/** Far cheaper than the status, which is not needed until the tree is on screen. */
export async function branchOf(folder: string): Promise<string | null> {
  if (!repositoryOf(folder)) return null;
  return readGit({ folder }, ['branch', '--show-current'], { signal: AbortSignal.timeout(TIMEOUT_MS) }).then(
    ([branch]) => branch || 'detached HEAD',
    () => null,
  );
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
