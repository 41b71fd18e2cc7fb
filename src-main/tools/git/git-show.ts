import * as z from 'zod';
import { UsageError } from '#main/common/errors.ts';
import { count } from '#main/common/words.ts';
import { reads } from '#main/gate/effects.ts';
import { Page } from '#main/gate/limits.ts';
import { defineTool, type Result, type RunContext } from '#main/gate/tool.ts';
import type { Repository } from '#main/shell/git-repository.ts';
import { GitError, streamGit } from '#main/shell/git.ts';
import type { Location } from '#main/workspace/locate.ts';
import { emptyTree, listDifferences, readCommit, type Commit } from './history.ts';
import { reportDiff } from './report.ts';
import { openRepository, pathspecOf, refSchema, UNFOLLOWED } from './repository.ts';

interface Shown {
  repository: Repository;
  commit: Commit;
  target: Location;
}

async function showFile({ repository, commit, target }: Shown, context: RunContext): Promise<Result> {
  const { limits, mayShow, signal } = context;
  const missing = `${target.shown} is not a file in ${commit.shortId}.`;
  // What is a folder now may have been a secret file then.
  if (!mayShow(target, '')) throw new Error(missing);
  const page = new Page(limits);
  let isBinary = false;
  const args = ['cat-file', 'blob', `${commit.id}:./${pathspecOf(repository, target)}`];
  await streamGit(repository, args, { signal, maxLength: limits.lineChars }, (line) => {
    isBinary = line.includes('\0');
    return !isBinary && page.add(line.replace(/\r$/, ''));
  }).catch((error: unknown) => {
    throw error instanceof GitError ? new Error(missing) : error;
  });
  if (isBinary) throw new Error(`${target.shown} is a binary file in ${commit.shortId}, not text.`);
  const lines = count(page.lines.length, 'line');
  const notice = page.lines.length === 0 ? 'The file is empty.' : page.notice(`Cut after ${lines}.`);
  return { output: page.lines.join('\n'), notice, outcome: lines };
}

async function showCommit({ repository, commit, target }: Shown, context: RunContext): Promise<Result> {
  const sides = [commit.firstParent ?? (await emptyTree(repository, context.signal)), commit.id];
  // Its message would tell of work outside the workspace.
  if (
    repository.prefix &&
    (await listDifferences(repository, [...sides, '--', '.'], context.signal)).length === 0
  )
    return { output: `${commit.shortId} changes nothing in the workspace.`, outcome: '0 files' };
  const message = commit.message.join('\n').trimEnd().split('\n');
  const heading = [`commit ${commit.id}`, commit.byline, '', ...message.map((line) => `    ${line}`), ''];
  return reportDiff({ repository, target, sides, heading }, context);
}

export const gitShow = defineTool({
  name: 'git_show',
  category: 'Git',
  description:
    'Show a commit (HEAD) with its diff, narrowed to path. A ref like HEAD~1:a.txt shows that file.',
  level: 'ask',
  preset: 'read',
  longResult: true,
  schema: z.object({ ref: z.string().optional(), path: z.string().optional() }),

  plan(args, { workspace, locate }) {
    const [, ref = '', file] = /^([^:]*)(?::(.*))?$/s.exec(args.ref || 'HEAD') ?? [];
    if (!refSchema.safeParse(ref).success)
      throw new UsageError('ref must name one branch, tag or commit, such as HEAD~2 or HEAD~2:src/a.ts.');
    if (file !== undefined && args.path) throw new UsageError('Give the path in ref or as path, not both.');
    const target = locate(file || args.path || '.', UNFOLLOWED);
    const isFile = file !== undefined;
    const subject = isFile ? `${ref}:${target.shown}` : args.path ? `${ref} in ${target.shown}` : ref;
    const action = { verb: 'Show', past: 'Showed', subject };
    return { action, effects: [reads(target)], workspace, target, ref, isFile };
  },

  prepare: (plan, context) => openRepository(plan, context),

  async run({ repository, target, ref, isFile }, context) {
    const commit = await readCommit(repository, ref, context.signal);
    return (isFile ? showFile : showCommit)({ repository, commit, target }, context);
  },
});
