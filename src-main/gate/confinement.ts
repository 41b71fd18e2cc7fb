// The gate's rules about paths, turned into the sandbox's mounts: a program gets no further than a tool would unasked.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { count } from '#main/common/words.ts';
import { holdsNoSecret } from '#main/shell/sandbox/hidden.ts';
import type { Confinement } from '#main/shell/sandbox/sandbox.ts';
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

export type Walls = Omit<Confinement, 'mayConnect'>;

/** What to look for in the workspace: protected names, and whatever a rule restricts. */
export function interestOf({ policy }: Judgement): Interest {
  return { patterns: PROTECTED_NAMES, globs: policy.rules.flatMap(({ place }) => place ?? []) };
}

export function locationOf(named: string, workspace: string): Location {
  const path = realPathOrSame(named);
  return { path, named, shown: show(workspace, named), ...describe(peek(path)) };
}

/** A test of whether a protection or a path rule stands in the way of an effect that this call has not been allowed. */
export function restrictionTest({
  tool,
  effects,
  policy,
  context,
  prepared,
}: Examined): (effect: PathEffect) => boolean {
  const pathsOnly = {
    ...policy,
    permissions: {},
    guard: {},
    trust_mode: 'trust_all' as const,
    rules: policy.rules.filter(({ rule }) => rule.path),
  };
  const [unasked, building] = [
    { ...tool, level: 'full' as const },
    { ...context, mode: 'build' as const },
  ];
  const allowed = new Set<string>();
  for (const effect of [...effects.filter(isPath), ...(prepared.visits ?? [])].filter(
    ({ kind }) => kind !== 'list',
  )) {
    // Git must be able to reach the file and, to replace it, to write in its folder.
    for (const path of upwardsFrom(effect.path)) {
      allowed.add(`read ${path}`);
      if (changesPath(effect)) allowed.add(`write ${path}`);
    }
  }
  return (effect) =>
    !allowed.has(`${effect.kind} ${effect.path}`) &&
    decide(unasked, [effect], pathsOnly, building).verdict !== 'allow';
}

/** The git folders of the repositories in and around the workspace, by their `.git`. */
export function gitFoldersOf(workspace: string, { found }: Pick<Survey, 'found'>): Map<string, string> {
  const around = repositoryOf(workspace);
  const dotGits = [
    ...found.map(({ path }) => path).filter((path) => basename(path) === '.git'),
    ...(around ? [join(around, '.git')] : []),
  ];
  return new Map(
    dotGits.flatMap((dotGit) =>
      [commonGitFolder(dotGit) ?? []].flat().map((folder) => [dotGit, folder] as const),
    ),
  );
}

function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  return [...all].filter(
    (path) =>
      !upwardsFrom(path)
        .drop(1)
        .some((folder) => all.has(folder)),
  );
}

/** Files whose every name is in the workspace can be written freely: nothing outside changes with them. */
function linkedOutside<File extends Location>(files: File[]): File[] {
  const byInode = Map.groupBy(files, ({ path }) => peek(path)?.ino);
  return [...byInode.values()]
    .filter((names) => names.length < (peek(names[0]?.path ?? '')?.nlink ?? 0))
    .flat();
}

export function wallsFor(call: Examined, survey: Survey): Walls {
  const { policy, context } = call;
  const { workspace } = context;
  const isRestricted = restrictionTest(call);
  const repository = repositoryOf(workspace) ?? workspace;
  const gitFolders = gitFoldersOf(workspace, survey);
  const own = gitFolders.get(join(repository, '.git'));
  const writable = context.mode === 'plan' ? [] : [workspace, ...(own ? [own] : [])];

  // The rest of a repository that reaches above the workspace stays readable, since builds need it.
  const above = [
    ...upwardsFrom(workspace)
      .drop(1)
      .filter((folder) => isInside(repository, folder)),
  ];
  const beside = above.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const ruled = interestOf(call)
    .globs.filter(({ glob }) => glob === '**')
    .map(({ folder }) => folder);
  const isProtectedName = (path: string): boolean =>
    PROTECTED_NAMES.some((pattern) => pattern.test(withSlashes(fold(path))));
  const candidates = [
    ...survey.found,
    ...[...beside.filter(isProtectedName), ...ruled].map((path) => ({ path, ignored: false })),
  ]
    .map(({ path, ignored }) => ({ ...locationOf(path, workspace), ignored }))
    .filter(({ type, path }) => (type === 'file' || type === 'folder') && !isInside(path, workspace));

  const closed = candidates.filter(
    (file) => isRestricted(reads(file)) && (isRestricted(lists(file)) || !holdsNoSecret(file.path)),
  );
  const blank = new Set(closed.filter(({ ignored }) => ignored).map(({ path }) => path));
  // Git must be able to write in its own folders; only what controls it is fixed.
  const frozen = [
    ...candidates.filter(
      (file) =>
        !(file.type === 'folder' && basename(file.named) === '.git') &&
        isRestricted(writes({ ...file, hardLinked: false })),
    ),
    ...linkedOutside(candidates.filter(({ hardLinked }) => hardLinked)).filter(
      (file) => !file.ignored && isRestricted(writes(file)),
    ),
    ...[...gitFolders]
      .flatMap(([dotGit, folder]) => [...controlPaths(folder), ...delegatedPaths(folder, dirname(dotGit))])
      .map((path) => locationOf(path, workspace))
      .filter(
        (file) => file.type !== 'missing' && (!isProtectedName(file.named) || isRestricted(writes(file))),
      ),
  ].filter(({ path }) => writable.some((folder) => isInside(folder, path)));

  const hidden = outermost(closed.map(({ path }) => path)).map((path) => ({ path, blank: blank.has(path) }));
  const trusted = policy.trust_mode === 'prompt' ? policy.trusted_dirs : [];
  // A repository of dot files at the top of the home folder must not bring all of that into view.
  const visible = [
    ...trusted,
    ...above.slice(-1).filter((folder) => !isInside(folder, realPathOrSame(homedir()))),
    ...(own && writable.length === 0 ? [own] : []),
  ];
  const readOnly = [
    ...visible.filter((path) => peek(path) && !isInside(workspace, path)),
    ...outermost(frozen.map(({ path }) => path)),
  ];
  if (hidden.length + readOnly.length > MAX_MOUNTS) {
    throw new Error(
      `The workspace has over ${count(MAX_MOUNTS, 'secret or protected file')}, more than the sandbox can guard. Open a subfolder, or run outside the sandbox.`,
    );
  }
  return { workspace, writable, readOnly, hidden, seesUserFolders: policy.trust_mode === 'trust_all' };
}
