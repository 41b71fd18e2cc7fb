import * as z from 'zod';
import { count } from '#main/common/words.ts';
import { reads } from '#main/gate/effects.ts';
import { Page } from '#main/gate/limits.ts';
import { defineTool } from '#main/gate/tool.ts';
import { streamGit } from '#main/shell/git.ts';
import { openRepository } from './repository.ts';

export const gitLog = defineTool({
  name: 'git_log',
  category: 'Git',
  description: 'List the last n commits (20).',
  level: 'ask',
  preset: 'read',
  longResult: true,
  schema: z.object({ n: z.int().min(1).max(1_000_000).optional() }),

  plan({ n = 20 }, { workspace, locate }) {
    return {
      action: { verb: 'Read git log', past: 'Read git log' },
      effects: [reads(locate('.'))],
      workspace,
      n,
    };
  },

  prepare: (plan, context) => openRepository(plan, context),

  async run({ repository, n }, { limits, signal }) {
    const page = new Page(limits);
    const format = ['--format=%h %as %an%d: %s', '--no-follow', `--max-count=${n}`];
    // Below the root, commits that touch only other folders are none of the workspace's business.
    const args = ['log', ...format, '--ignore-missing', 'HEAD', '--', ...(repository.prefix ? ['.'] : [])];
    await streamGit(repository, args, { signal, maxLength: limits.lineChars }, (line) => page.add(line));
    const commits = count(page.lines.length, 'commit');
    return {
      output: page.lines.join('\n') || 'There are no commits yet.',
      notice: page.notice(`Cut after ${commits}.`),
      outcome: commits,
    };
  },
});
