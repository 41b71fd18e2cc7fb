import * as z from 'zod';
import { reads } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { reportDiff } from './report.ts';
import { openRepository, UNFOLLOWED } from './repository.ts';

export const gitDiff = defineTool({
  name: 'git_diff',
  category: 'Git',
  description: 'Show unstaged changes to tracked files, or staged ones. stat gives only line counts.',
  level: 'ask',
  preset: 'read',
  longResult: true,
  schema: z.object({
    stat: z.boolean().optional(),
    staged: z.boolean().optional(),
    path: z.string().optional(),
  }),

  plan({ stat, staged, path = '.' }, { workspace, locate }) {
    const target = locate(path || '.', UNFOLLOWED);
    const what = staged ? 'staged changes in' : 'changes in';
    const action = { verb: `Show ${what}`, past: `Showed ${what}`, subject: target.shown };
    return { action, effects: [reads(target)], workspace, target, stat, sides: staged ? ['--cached'] : [] };
  },

  prepare: (plan, context) => openRepository(plan, context),
  run: (plan, context) => reportDiff(plan, context),
});
