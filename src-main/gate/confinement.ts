// The gate's rules about paths, turned into the sandbox's mounts: a program gets no further than a tool would unasked.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { count } from '#main/common/words.ts';
import { holdsNoSecret } from '#main/shell/sandbox/hidden.ts';
import { isInsideAny, outermost } from '#main/shell/sandbox/nesting.ts';
import type { Confinement, Hidden } from '#main/shell/sandbox/sandbox.ts';
import type { Interest, Survey } from '#main/workspace/baseline/baseline.worker.ts';
import { commonGitFolder, controlPaths, delegatedPaths } from '#main/workspace/git-folders.ts';
import { describe, peek, realPathOrSame, type Location } from '#main/workspace/locate.ts';
import { fold, isInside, show, withSlashes } from '#main/workspace/paths.ts';
import { repositoryOf, upwardsFrom } from '#main/workspace/repository.ts';
import { decide } from './decide.ts';
import { changesPath, isPath, lists, reads, writes, type PathEffect } from './effects.ts';
import type { Examined } from './examined.ts';
import type { Judgement } from './judge.ts';
import { PROTECTED_NAMES } from './protected.ts';

const MAX_MOUNTS = 600;

type RestrictionTest = (effect: PathEffect) => boolean;

interface Candidate extends Location {
  ignored: boolean;
}

export type Walls = Omit<Confinement, 'mayConnect'>;

/** What to look for in the workspace: protected names, and whatever a rule restricts. */
export function interestOf({ policy }: Judgement): Interest {
  return { patterns: PROTECTED_NAMES, globs: policy.rules.flatMap(({ place }) => place ?? []) };
}

const isProtectedName = (path: string): boolean =>
  PROTECTED_NAMES.some((pattern) => pattern.test(withSlashes(fold(path))));

export function locationOf(named: string, workspace: string): Location {
  const path = realPathOrSame(named);
  return { path, named, shown: show(workspace, named), ...describe(peek(path)) };
}

/** What the call was allowed to do to paths, as "read PATH" and "write PATH". */
function allowedTo({ effects, prepared }: Examined): Set<string> {
  const allowed = new Set<string>();
  for (const effect of [...effects.filter(isPath), ...(prepared.visits ?? [])]) {
    if (effect.kind === 'list') continue;
    // Git must be able to reach the file and, to replace it, to write in its folder.
    for (const path of upwardsFrom(effect.path)) {
      allowed.add(`read ${path}`);
      if (changesPath(effect)) allowed.add(`write ${path}`);
    }
  }
  return allowed;
}

/** A test of whether a protection or a path rule stands in the way of an effect that this call has not been allowed. */
export function restrictionTest(call: Examined): RestrictionTest {
  const allowed = allowedTo(call);
  // Levels, modes and trust have had their say about the call as a whole.
  const tool = { ...call.tool, level: 'full' as const };
  const context = { ...call.context, mode: 'build' as const };
  const policy = {
    ...call.policy,
    permissions: {},
    guard: {},
    trust_mode: 'trust_all' as const,
    rules: call.policy.rules.filter(({ rule }) => rule.path),
  };
  return (effect) =>
    !allowed.has(`${effect.kind} ${effect.path}`) &&
    decide(tool, [effect], policy, context).verdict !== 'allow';
}

/** The git folders of the repositories in and around the workspace, by their `.git`. */
export function gitFoldersOf(workspace: string, { found }: Pick<Survey, 'found'>): Map<string, string> {
  const around = repositoryOf(workspace);
  const dotGits = [
    ...found.map(({ path }) => path).filter((path) => basename(path) === '.git'),
    ...(around ? [join(around, '.git')] : []),
  ];
  const folders = new Map<string, string>();
  for (const dotGit of dotGits) {
    const folder = commonGitFolder(dotGit);
    if (folder) folders.set(dotGit, folder);
  }
  return folders;
}

/** The files and folders that a protection or a rule might apply to. */
function candidatesFor(call: Examined, { found }: Survey, repository: string): Candidate[] {
  const { workspace } = call.context;
  // The baseline ends at the workspace, but the rest of its repository is in view too.
  const above = upwardsFrom(workspace)
    .drop(1)
    .filter((folder) => isInside(repository, folder))
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter(isProtectedName);
  const ruled = interestOf(call)
    .globs.filter(({ glob }) => glob === '**')
    .map(({ folder }) => folder);
  return [...found, ...[...above, ...ruled].map((path) => ({ path, ignored: false }))]
    .map(({ path, ignored }) => ({ ...locationOf(path, workspace), ignored }))
    .filter(({ type, path }) => (type === 'file' || type === 'folder') && !isInside(path, workspace));
}

function hiddenAmong(candidates: Candidate[], isRestricted: RestrictionTest): Hidden[] {
  const closed = candidates.filter(
    // Only a rule restricts listing, and a rule holds whatever the file's content.
    (file) => isRestricted(reads(file)) && (isRestricted(lists(file)) || !holdsNoSecret(file.path)),
  );
  const ignored = new Set(closed.filter((file) => file.ignored).map(({ path }) => path));
  return outermost(closed.map(({ path }) => path)).map((path) => ({ path, blank: ignored.has(path) }));
}

/** Files whose every name is in the workspace can be written freely: nothing outside changes with them. */
function linkedOutside(candidates: Candidate[]): Candidate[] {
  const byInode = Map.groupBy(
    candidates.filter(({ hardLinked }) => hardLinked),
    ({ path }) => peek(path)?.ino,
  );
  return [...byInode.values()]
    .filter((names) => names.length < (peek(names[0]?.path ?? '')?.nlink ?? 0))
    .flat();
}

function fixedAmong(candidates: Candidate[], isRestricted: RestrictionTest): Location[] {
  // Git must be able to write in its own folders; only what controls it is fixed.
  const isGitFolder = ({ type, named }: Location): boolean => type === 'folder' && basename(named) === '.git';
  return [
    ...candidates.filter(
      (file) => !isGitFolder(file) && isRestricted(writes({ ...file, hardLinked: false })),
    ),
    ...linkedOutside(candidates).filter((file) => !file.ignored && isRestricted(writes(file))),
  ];
}

function gitControls(
  folders: Map<string, string>,
  workspace: string,
  isRestricted: RestrictionTest,
): Location[] {
  const paths = [...folders].flatMap(([dotGit, folder]) => [
    ...controlPaths(folder),
    ...delegatedPaths(folder, dirname(dotGit)),
  ]);
  return [...new Set(paths)]
    .map((path) => locationOf(path, workspace))
    .filter(
      (file) => file.type !== 'missing' && (!isProtectedName(file.named) || isRestricted(writes(file))),
    );
}

/** Folders beyond the workspace that stay readable, even among the user's own. */
function inView({ policy, context }: Examined, repository: string, gitFolder: string | undefined): string[] {
  return [
    ...(policy.trust_mode === 'prompt' ? policy.trusted_dirs : []),
    // Builds need the rest of the repository, but one of dot files must not bring the whole home into view.
    ...(isInside(repository, realPathOrSame(homedir())) ? [] : [repository]),
    ...(gitFolder && context.mode === 'plan' ? [gitFolder] : []),
  ].filter((path) => peek(path) && !isInside(context.workspace, path));
}

export function wallsFor(call: Examined, survey: Survey): Walls {
  const { workspace, mode } = call.context;
  const repository = repositoryOf(workspace) ?? workspace;
  const gitFolders = gitFoldersOf(workspace, survey);
  const gitFolder = gitFolders.get(join(repository, '.git'));
  const writable = mode === 'plan' ? [] : [workspace, ...(gitFolder ? [gitFolder] : [])];

  const isRestricted = restrictionTest(call);
  const candidates = candidatesFor(call, survey, repository);
  const hidden = hiddenAmong(candidates, isRestricted);
  const fixed = [...fixedAmong(candidates, isRestricted), ...gitControls(gitFolders, workspace, isRestricted)]
    .map(({ path }) => path)
    .filter((path) => isInsideAny(writable, path));
  const readOnly = [...inView(call, repository, gitFolder), ...outermost(fixed)];
  if (hidden.length + readOnly.length > MAX_MOUNTS) {
    throw new Error(
      `The workspace has over ${count(MAX_MOUNTS, 'secret or protected file')}, more than the sandbox can guard. Open a subfolder, or run outside the sandbox.`,
    );
  }
  // A file that is hidden for where it lies would come to light if a folder above it were renamed. A mount point cannot be.
  const pinned = hidden
    .filter(
      ({ path }) =>
        !isRestricted(
          reads({ ...locationOf(join(workspace, 'moved', basename(path)), workspace), type: 'file' }),
        ),
    )
    .flatMap(({ path }) => [...upwardsFrom(dirname(path))])
    .filter(
      (folder) =>
        folder !== workspace && isInsideAny(writable.slice(0, 1), folder) && !isInsideAny(fixed, folder),
    );
  return {
    workspace,
    writable: [...new Set([...writable, ...pinned])],
    readOnly,
    hidden,
    seesUserFolders: call.policy.trust_mode === 'trust_all',
  };
}
