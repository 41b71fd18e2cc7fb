// Works out what a checkout would do to the work tree, before it runs.
import { dirname } from 'node:path';
import { count } from '#main/common/words.ts';
import { deletes, lists, writes, type PathEffect } from '#main/gate/effects.ts';
import type { Prepared } from '#main/gate/tool.ts';
import type { Repository } from '#main/shell/git-repository.ts';
import { operationIn, readStatus } from '#main/shell/git-status.ts';
import { locate, type Location } from '#main/workspace/locate.ts';
import { isInside } from '#main/workspace/paths.ts';
import { walkTree } from '#main/workspace/walk.ts';
import {
  emptyTree,
  findCommit,
  listBranches,
  listDifferences,
  readCommit,
  type Difference,
} from './history.ts';
import { PreviewDraft } from './preview.ts';
import { isAtOrBelow, locateName, lookAtEach, pathspecOf } from './repository.ts';

export interface Checkout extends Prepared {
  visits: PathEffect[];
  /** For git. Undefined if there is nothing to do. */
  args: string[] | undefined;
  input?: string;
  /** What the new branch is to track. */
  upstream?: string;
  done: string;
  outcome?: string;
}

const HOOKS = ['post-checkout', 'post-index-change', 'reference-transaction'];

/** Git also removes what stands in a file's way: a folder in its place, or a file in its folder's place. */
async function visitsFor(
  repository: Repository,
  differences: readonly Difference[],
  signal: AbortSignal,
): Promise<PathEffect[]> {
  const visits = new Map<string, PathEffect>();
  const folders = new Set([repository.root]);
  const inTheWay: Location[] = [];
  await lookAtEach(differences, ({ name, becomes }) => {
    const file = locateName(repository, name);
    visits.set(file.path, becomes === 'nothing' ? deletes(file) : writes(file));
    if (becomes === 'file' && file.type === 'folder') inTheWay.push(file);
    for (let path = dirname(file.path); !folders.has(path); path = dirname(path)) {
      folders.add(path);
      const folder = locateName(repository, path);
      if (folder.type !== 'folder' && folder.type !== 'missing') visits.set(path, deletes(folder));
    }
  });
  for (const folder of inTheWay)
    for (const entry of (await walkTree(folder, signal)).entries.slice(1))
      visits.set(entry.path, deletes(entry));

  // The root goes first, so that a refusal names it rather than a file outside the workspace.
  const leaves = [...visits.keys()].some((path) => !isInside(repository.folder, path));
  return [...(leaves ? [lists(locate(repository.folder, repository.root))] : []), ...visits.values()];
}

async function describeVisits(draft: PreviewDraft, visits: readonly PathEffect[]): Promise<void> {
  const changes = visits.filter(({ kind }) => kind !== 'list');
  const labelOf = ({ kind, type }: PathEffect): string =>
    kind === 'delete' ? 'delete' : type === 'missing' ? 'create' : 'replace';
  draft.hooks(...HOOKS);
  draft.list(changes.map((change) => ({ label: labelOf(change), name: change.shown })));
  await draft.restsOnFiles(changes);
}

export async function planNewBranch(
  repository: Repository,
  name: string,
  signal: AbortSignal,
): Promise<Checkout> {
  const head = await findCommit(repository, 'HEAD', signal);
  const start = head ? ` at ${head.shortId} ${head.message[0]}` : '';
  const draft = new PreviewDraft(repository, `Create and switch to ${name}${start}`, 'No file changes.');
  draft.hooks(...HOOKS);
  const args = ['switch', '--quiet', '--no-track', `--create=${name}`];
  return { ...draft.finish(), visits: [], args, done: `Switched to the new branch ${name}.` };
}

/** A local branch, else a new one that tracks the only remote branch of that name, else a detached commit. */
async function destinationOf(
  repository: Repository,
  ref: string,
  signal: AbortSignal,
): Promise<{ id: string; args: string[]; where: string; upstream?: string }> {
  const branches = await listBranches(repository, signal);
  const local = branches.find(({ name, remote }) => !remote && name === ref);
  if (local) return { id: local.id, args: ['--no-guess', '--', ref], where: ref };
  const commit = await findCommit(repository, ref, signal);
  const [remote, rival] = branches.filter(({ name, remote }) => remote && name.replace(/^.*?\//, '') === ref);
  if (!commit && remote && !rival) {
    const upstream = `refs/remotes/${remote.name}`;
    const args = [`--create=${ref}`, '--no-track', upstream];
    return { id: remote.id, args, upstream, where: `a new branch ${ref}, tracking ${remote.name}` };
  }
  if (!commit)
    throw new Error(`${ref} names no branch or commit. Set create to make a branch; paths restores files.`);
  return { id: commit.id, args: ['--detach', commit.id], where: `a detached HEAD at ${commit.shortId}` };
}

export async function planSwitch(
  repository: Repository,
  ref: string,
  signal: AbortSignal,
): Promise<Checkout> {
  const operation = operationIn(repository);
  if (operation) throw new Error(`A ${operation} is in progress. It must be finished or aborted first.`);
  const [head, { id, args, where, upstream }] = await Promise.all([
    findCommit(repository, 'HEAD', signal),
    destinationOf(repository, ref, signal),
  ]);
  const sides = [head?.id ?? (await emptyTree(repository, signal)), id];
  const differences = await listDifferences(repository, sides, signal);
  const visits = await visitsFor(repository, differences, signal);
  const outcome = count(differences.length, 'file');

  const draft = new PreviewDraft(
    repository,
    `Switch to ${where}, which changes ${outcome}`,
    'Uncommitted changes stay. Undo brings back the files, not the branch.',
  );
  draft.restsOn(sides.join(' '));
  await describeVisits(draft, visits);
  if (differences.length > 0) await draft.diff({ sides, paths: ['.'], signal });
  const done = `Switched to ${where}; ${outcome} changed.`;
  return { ...draft.finish(), visits, args: ['switch', '--quiet', ...args], upstream, done, outcome };
}

/** From a commit, or else from the index. A file that the source lacks is left alone. */
export async function planRestore(
  repository: Repository,
  { ref, targets }: { ref?: string; targets: readonly Location[] },
  signal: AbortSignal,
): Promise<Checkout> {
  const paths = targets.map((target) => pathspecOf(repository, target));
  const commit = ref === undefined ? undefined : await readCommit(repository, ref, signal);
  const source = commit ? [commit.id] : [];
  const [status, staged] = await Promise.all([
    readStatus(repository, { paths, untracked: 'no', signal }),
    commit ? listDifferences(repository, ['--cached', '-R', commit.id, '--', ...paths], signal) : [],
  ]);
  if (!commit && status.entries.some(({ unstaged }) => unstaged === 'conflicted'))
    throw new Error('A file has a conflict, so the index has several versions. Give ref, such as HEAD.');
  const edited = status.entries
    .filter(({ unstaged, indexed }) => unstaged && unstaged !== 'added' && !indexed?.startsWith('160000'))
    .map(({ path, unstaged, renamedFrom = path }): Difference => ({
      name: unstaged === 'renamed' ? renamedFrom : path,
      becomes: 'file',
    }));
  const byName = new Map([...edited, ...staged].map((difference) => [difference.name, difference]));
  const differences = [...byName.values()].filter(({ becomes }) => becomes === 'file');
  const names = differences.map(({ name }) => name);
  const unknown = targets.find(
    ({ type }, index) => type === 'missing' && !names.some((name) => isAtOrBelow(paths[index] ?? '', name)),
  );
  const origin = ref ?? 'the index';
  if (unknown) throw new Error(`${unknown.shown} is not in ${origin}.`);

  const visits = await visitsFor(repository, differences, signal);
  const outcome = count(names.length, 'file');
  const draft = new PreviewDraft(repository, `Discard the changes to ${outcome}, restoring from ${origin}`);
  if (commit)
    draft.add('What is staged for them is replaced too. Undo brings back the files, not the index.');
  draft.restsOn([commit?.id, ...status.entries.map(({ indexed }) => indexed)].join());
  await describeVisits(draft, visits);
  if (names.length === 0) {
    const done = `Nothing to restore: no file that ${origin} has there differs from it.`;
    return { ...draft.finish(), visits, args: undefined, done, outcome };
  }
  await draft.diff({ sides: ['-R', ...source], paths, signal }, new Set(names));
  return {
    ...draft.finish(),
    visits,
    // Exactly the files that were shown and checkpointed.
    args: ['checkout', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul', ...source, '--'],
    input: names.map((name) => `:(literal)${name}`).join('\0'),
    done: `Restored ${outcome} from ${origin}.`,
    outcome,
  };
}
