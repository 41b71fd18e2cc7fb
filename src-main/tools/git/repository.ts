import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { inPages } from '#main/common/pages.ts';
import { reads, type GitEffect, type PathEffect } from '#main/gate/effects.ts';
// What every git tool starts from: the workspace's repository, and paths and refs as git should get them.
import type { Plan, PlanContext } from '#main/gate/tool.ts';
import { findRepository, type Repository } from '#main/shell/git-repository.ts';
import { describe, locate, peek, realPathOrSame, type Location } from '#main/workspace/locate.ts';
import { below, isInside, show } from '#main/workspace/paths.ts';
import { repositoryOf } from '#main/workspace/repository.ts';

/** One commit. Not an option, a range, a search of messages, or an object inside a commit. */
export const refSchema = z
  .string()
  .min(1)
  .max(500)
  .refine((ref) => !/^[-^]|\.\.|\^\{\/|[:\s\0]/.test(ref), 'name one branch, tag or commit, such as HEAD~2');

/** Git has further rules, and says which is broken. These names it would take for another branch. */
export const branchSchema = refSchema.refine(
  (name) => !/^(@|HEAD)$|@\{/.test(name),
  'not a name for a branch',
);

export const pathSchema = z.string().min(1);

/** Models often give a lone path where a list is wanted. */
export const pathsSchema = z.preprocess(
  (paths) => (typeof paths === 'string' ? [paths] : paths),
  z.array(pathSchema).min(1).max(200),
);

/** Git keeps a link as a link, so a path never means its target. */
export const UNFOLLOWED = { follow: false };

/** The part of a plan for a change that git makes, with whatever hooks it runs. */
export async function changingRepository(
  { workspace, sandbox }: PlanContext,
  ...paths: PathEffect[]
): Promise<Pick<Plan, 'effects' | 'program'> & { workspace: string }> {
  const { sandboxed, noSandbox } = await sandbox();
  const effect: GitEffect = { kind: 'git', repository: repositoryOf(workspace) ?? workspace, noSandbox };
  return { effects: [...paths, effect], program: { sandboxed, background: false }, workspace };
}

/** Whether the history is this work tree's own. A `.git` file or link can point at anyone's. */
async function ownsHistory({ root, gitFolder, commonFolder, settings }: Repository): Promise<boolean> {
  const dotGit = join(root, '.git');
  if (gitFolder === commonFolder) return gitFolder === dotGit || settings.has('core.worktree');
  if (dirname(dirname(gitFolder)) !== commonFolder) return false;
  const pointsBack = await readFile(join(gitFolder, 'gitdir'), 'utf8').catch(() => '');
  return realPathOrSame(resolve(gitFolder, pointsBack.trimEnd())) === dotGit;
}

export interface Opened {
  repository: Repository;
  visits: PathEffect[];
}

/** The `prepare` of a tool that only reads, and the start of the others'. */
export async function openRepository(
  { workspace }: { workspace: string },
  { signal }: { signal: AbortSignal },
): Promise<Opened> {
  const repository = await findRepository(workspace, signal);
  if (!repository) throw new Error('The workspace is not in a git work tree. `git init` would make it one.');
  const isOwn = await ownsHistory(repository);
  return { repository, visits: isOwn ? [] : [reads(locate(workspace, repository.commonFolder))] };
}

/** The location as an argument for git. */
export function pathspecOf({ folder }: Repository, { path, shown }: Location): string {
  if (!isInside(folder, path))
    throw new Error(`${shown} is outside the workspace, where git tools do not go.`);
  const nested = repositoryOf(dirname(path));
  if (nested && nested !== folder && isInside(folder, nested)) {
    throw new Error(`${shown} is in another repository. Open ${show(folder, nested)} as the workspace.`);
  }
  return below(folder, path) || '.';
}

export const isAtOrBelow = (pathspec: string, name: string): boolean =>
  pathspec === '.' || `${name}/`.startsWith(`${pathspec}/`);

/** A file that git named. Git writes through no link, so none is followed. */
export function locateName({ folder }: Repository, name: string): Location {
  const path = resolve(folder, name);
  if (name.includes('\ufffd') && !peek(path))
    throw new Error('A file’s name is not valid UTF-8, so it cannot be checked. Use git in a terminal.');
  return { path, named: path, shown: show(folder, path), ...describe(peek(path)) };
}

/** Maps a list with a look at the disk for each item, without holding up the main thread. */
export async function lookAtEach<Item, Found>(
  items: readonly Item[],
  look: (item: Item) => Found,
): Promise<Found[]> {
  const found: Found[] = [];
  for await (const page of inPages(items)) found.push(...page.map((item) => look(item)));
  return found;
}
