// Commits, branches and the names that differ between them.
import { fromFolder, type Repository } from '#main/shell/git-repository.ts';
import { GitError, readGit, streamGit } from '#main/shell/git.ts';

const MAX_MESSAGE_LINES = 500;

export interface Commit {
  id: string;
  shortId: string;
  firstParent: string | undefined;
  byline: string;
  message: string[];
}

/** Undefined if the ref names anything but a commit. Git's own reason could tell what an id stands for. */
export async function findCommit(
  repository: Repository,
  ref: string,
  signal: AbortSignal,
): Promise<Commit | undefined> {
  const lines: string[] = [];
  const args = ['log', '-1', '--format=%H%n%h%n%P%n%an <%ae>, %ai%n%B', `${ref}^{commit}`, '--'];
  try {
    await streamGit(repository, args, { signal }, (line) => lines.push(line) < MAX_MESSAGE_LINES);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
  const [id = '', shortId = '', parents = '', byline = '', ...message] = lines;
  return { id, shortId, firstParent: parents.split(' ')[0] || undefined, byline, message };
}

export async function readCommit(repository: Repository, ref: string, signal: AbortSignal): Promise<Commit> {
  const commit = await findCommit(repository, ref, signal);
  if (commit) return commit;
  throw new Error(
    ref === 'HEAD' ? 'There are no commits yet.' : `${ref} names no commit. See git_log or git_branch.`,
  );
}

export interface Branch {
  /** `main`, or `origin/main`. */
  name: string;
  remote: boolean;
  current: boolean;
  id: string;
  /** Its upstream, and how far apart they are. */
  tracking: string;
}

export async function listBranches(repository: Repository, signal: AbortSignal): Promise<Branch[]> {
  const format =
    '--format=%(symref)%00%(HEAD)%00%(refname)%00%(objectname)%00%(upstream:short) %(upstream:track)';
  const rows = await readGit(repository, ['for-each-ref', format, 'refs/heads', 'refs/remotes'], { signal });
  return rows.flatMap((row) => {
    const [alias, mark, ref = '', id = '', tracking = ''] = row.split('\0');
    const [name, remote] = [ref.replace(/^refs\/\w+\//, ''), ref.startsWith('refs/remotes/')];
    return alias ? [] : { name, remote, current: mark === '*', id, tracking: tracking.trim() };
  });
}

export interface Difference {
  /** From the workspace; outside it, it starts with `../`. */
  name: string;
  /** What the second side has. */
  becomes: 'file' | 'submodule' | 'nothing';
}

const BY_MODE: Record<string, Difference['becomes']> = { '000000': 'nothing', '160000': 'submodule' };

/** `sides` are what `git diff` would compare. Covers the whole repository, unless they end in paths. */
export async function listDifferences(
  repository: Repository,
  sides: readonly string[],
  signal: AbortSignal,
): Promise<Difference[]> {
  const args = [
    'diff',
    '--raw',
    '-z',
    '--no-renames',
    '--no-relative',
    '--ignore-submodules=dirty',
    ...sides,
  ];
  const records = await readGit(repository, args, { signal, separator: '\0' });
  return Array.from({ length: records.length / 2 }, (_, index) => {
    const [facts = '', path = ''] = records.slice(index * 2, index * 2 + 2);
    return { name: fromFolder(repository, path), becomes: BY_MODE[facts.split(' ')[1] ?? ''] ?? 'file' };
  });
}

/** What to compare with where there is no commit. Its id depends on the repository's hash function. */
export async function emptyTree(repository: Repository, signal: AbortSignal): Promise<string> {
  return (await readGit(repository, ['hash-object', '-t', 'tree', '--stdin'], { signal })).join('');
}
