import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository, fromFolder, type Repository } from './git-repository.ts';
import { streamGit } from './git.ts';

export type GitChange = 'added' | 'modified' | 'deleted' | 'renamed' | 'untracked' | 'ignored' | 'conflicted';

export interface GitEntry {
  /** Relative to the folder, with forward slashes. A folder ends in one. */
  path: string;
  /** How the index differs from the last commit, and how the file differs from the index. */
  staged?: GitChange;
  unstaged?: GitChange;
  renamedFrom?: string;
  /** The mode and the id of what the index holds. */
  indexed?: string;
}

export interface GitStatus {
  /** Undefined on a detached HEAD. */
  branch?: string;
  /** Undefined before the first commit. */
  commit?: string;
  upstream?: string;
  ahead: number;
  behind: number;
  /** What has been started and not finished: "merge", "rebase". */
  operation?: string;
  entries: GitEntry[];
  /** False if there were too many entries to list. */
  complete: boolean;
}

export interface StatusQuery {
  /** Relative to the folder. None means the whole repository, also outside the folder. */
  paths: readonly string[];
  /** `normal` gives an untracked folder as one entry. */
  untracked: 'no' | 'normal' | 'all';
  ignored?: boolean;
  signal: AbortSignal;
}

const MAX_ENTRIES = 200_000;

const CHANGES: Record<string, GitChange> = {
  A: 'added',
  C: 'added',
  M: 'modified',
  T: 'modified',
  D: 'deleted',
  R: 'renamed',
};

/** In git's second porcelain format, the fields before the path, for each kind of record. */
const FIELDS: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1, '!': 1 };
const UNINDEXED: Record<string, GitChange> = { u: 'conflicted', '?': 'untracked', '!': 'ignored' };

const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

export function operationIn({ gitFolder }: Repository): string | undefined {
  return Object.entries(OPERATIONS).find(([name]) => existsSync(join(gitFolder, name)))?.[1];
}

function readHeader(status: GitStatus, [, name, value = '', second]: string[]): void {
  if (name === 'branch.oid' && value !== '(initial)') status.commit = value;
  if (name === 'branch.head' && value !== '(detached)') status.branch = value;
  if (name === 'branch.upstream') status.upstream = value;
  if (name === 'branch.ab') Object.assign(status, { ahead: Number(value), behind: Math.abs(Number(second)) });
}

function toEntry(repository: Repository, fields: string[]): GitEntry {
  const [kind = '', letters = ''] = fields;
  const path = fromFolder(repository, fields.slice(FIELDS[kind]).join(' '));
  if (kind in UNINDEXED) return { path, unstaged: UNINDEXED[kind] };
  const [staged, unstaged] = [CHANGES[letters.charAt(0)], CHANGES[letters.charAt(1)]];
  return { path, staged, unstaged, indexed: `${fields[4]} ${fields[7]}` };
}

export async function readStatus(
  repository: Repository,
  { paths, untracked, ignored, signal }: StatusQuery,
): Promise<GitStatus> {
  const status: GitStatus = {
    ahead: 0,
    behind: 0,
    operation: operationIn(repository),
    entries: [],
    complete: true,
  };
  const format = ['--porcelain=v2', '-z', '--branch', '--renames', '--ignore-submodules=dirty'];
  const kinds = [`--untracked-files=${untracked}`, `--ignored=${ignored ? 'matching' : 'no'}`];
  const args = ['status', ...format, ...kinds, '--', ...paths];
  let renamed: GitEntry | undefined;
  await streamGit(repository, args, { signal, separator: '\0' }, (record) => {
    if (renamed) [renamed.renamedFrom, renamed] = [fromFolder(repository, record), undefined];
    else if (record.startsWith('#')) readHeader(status, record.split(' '));
    else if (status.entries.length === MAX_ENTRIES) status.complete = false;
    else {
      status.entries.push(toEntry(repository, record.split(' ')));
      if (record.startsWith('2')) renamed = status.entries.at(-1);
    }
    return status.complete;
  });
  return status;
}

/** The branch, and each changed or untracked file below the folder. Undefined outside a repository. */
export async function gitStatus(folder: string, signal: AbortSignal): Promise<GitStatus | undefined> {
  const repository = await findRepository(folder, signal);
  return repository && readStatus(repository, { paths: ['.'], untracked: 'all', signal });
}
