import * as z from 'zod';
import { UsageError } from '#main/common/errors.ts';
import { lists } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { changeWithGit } from '#main/shell/git.ts';
import { planNewBranch, planRestore, planSwitch } from './checkout.ts';
import {
  branchSchema,
  changingRepository,
  openRepository,
  pathsSchema,
  refSchema,
  UNFOLLOWED,
} from './repository.ts';

export const gitCheckout = defineTool({
  name: 'git_checkout',
  category: 'Git',
  description:
    'Switch to ref; create makes it a new branch. With paths, discard their changes instead, restoring from ref or the index.',
  level: 'ask',
  preset: 'write',
  schema: z.object({
    ref: refSchema.optional(),
    create: z.boolean().optional(),
    paths: pathsSchema.optional(),
  }),

  async plan({ ref, create = false, paths = [] }, context) {
    if (!ref && paths.length === 0) throw new UsageError('git_checkout needs ref, paths or both.');
    if (create && (paths.length > 0 || !branchSchema.safeParse(ref).success))
      throw new UsageError('With create, give the new branch’s name as ref, and no paths.');
    const targets = paths.map((path) => context.locate(path, UNFOLLOWED));
    const names = targets.map(({ shown }) => shown).join(', ');
    const place = create ? 'new branch' : '';
    const action = names
      ? { verb: 'Restore', past: 'Restored', subject: ref ? `${names} from ${ref}` : names }
      : { verb: `Switch to ${place}`.trim(), past: `Switched to ${place}`.trim(), subject: ref };
    // Which files change is known only once git has been asked.
    return { action, ...(await changingRepository(context, ...targets.map(lists))), ref, create, targets };
  },

  async prepare(plan, { signal }) {
    const { repository, visits } = await openRepository(plan, { signal });
    const checkout =
      plan.ref && plan.targets.length === 0
        ? await (plan.create ? planNewBranch : planSwitch)(repository, plan.ref, signal)
        : await planRestore(repository, plan, signal);
    return { ...checkout, repository, visits: [...visits, ...checkout.visits] };
  },

  async run({ repository, args, input, upstream, done, outcome }, context) {
    if (args) await changeWithGit(repository, args, context, { input });
    // This writes git's configuration, which the sandbox keeps read-only, and runs no hook.
    if (upstream)
      await changeWithGit(repository, ['branch', '--quiet', `--set-upstream-to=${upstream}`], {
        ...context,
        confinement: undefined,
      });
    return { output: done, outcome };
  },
});
