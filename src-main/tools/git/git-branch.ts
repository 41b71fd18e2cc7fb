import * as z from 'zod';
import { count } from '#main/common/words.ts';
import { lists } from '#main/gate/effects.ts';
import { Page } from '#main/gate/limits.ts';
import { defineTool, type Result, type RunContext } from '#main/gate/tool.ts';
import type { Repository } from '#main/shell/git-repository.ts';
import { changeWithGit } from '#main/shell/git.ts';
import { listBranches, readCommit } from './history.ts';
import { PreviewDraft } from './preview.ts';
import { branchSchema, changingRepository, openRepository } from './repository.ts';

async function reportBranches(repository: Repository, { limits, signal }: RunContext): Promise<Result> {
  const branches = await listBranches(repository, signal);
  const page = new Page(limits, limits.paths);
  branches.every(({ name, current, remote, tracking }) =>
    page.add(`${current ? '*' : ' '} ${name}${remote ? ' (remote)' : ''}${tracking && ` -> ${tracking}`}`),
  );
  const total = count(branches.length, 'branch', 'branches');
  return {
    output: page.lines.join('\n') || 'There are no branches yet.',
    notice: page.notice(`Cut after ${page.lines.length} of ${total}.`),
    outcome: total,
  };
}

export const gitBranch = defineTool({
  name: 'git_branch',
  category: 'Git',
  description: 'List branches, or with name create one at HEAD.',
  level: 'ask',
  preset: 'write',
  longResult: true,
  schema: z.object({ name: branchSchema.optional() }),

  async plan({ name }, context) {
    const action = name
      ? { verb: 'Create branch', past: 'Created branch', subject: name }
      : { verb: 'List branches', past: 'Listed branches' };
    const listing = { effects: [lists(context.locate('.'))], workspace: context.workspace };
    return { action, ...(name ? await changingRepository(context) : listing), name };
  },

  async prepare(plan, context) {
    const opened = await openRepository(plan, context);
    if (!plan.name) return { ...opened, start: undefined };
    const start = await readCommit(opened.repository, 'HEAD', context.signal);
    const draft = new PreviewDraft(
      opened.repository,
      `Create ${plan.name} at ${start.shortId} ${start.message[0]}`,
    );
    draft.hooks('reference-transaction');
    return { ...opened, ...draft.finish(), start };
  },

  async run({ repository, name, start }, context) {
    if (!name || !start) return reportBranches(repository, context);
    await changeWithGit(repository, ['branch', '--no-track', '--', name, start.id], context);
    return { output: `Created ${name} at ${start.shortId}. git_checkout switches to it.` };
  },
});
