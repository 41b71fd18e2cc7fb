import * as z from 'zod';
import { count } from '#main/common/words.ts';
import { lists } from '#main/gate/effects.ts';
import { Page } from '#main/gate/limits.ts';
import { defineTool } from '#main/gate/tool.ts';
import { readStatus, type GitEntry, type GitStatus } from '#main/shell/git-status.ts';
import { withRename } from './report.ts';
import { lookAtEach, openRepository } from './repository.ts';

const SECTIONS: Record<string, (entry: GitEntry) => string | false | undefined> = {
  Conflicts: ({ unstaged }) => unstaged === 'conflicted' && '',
  Staged: ({ staged }) => staged && `${staged}: `,
  'Not staged': ({ unstaged, indexed }) => indexed !== undefined && unstaged && `${unstaged}: `,
  Untracked: ({ unstaged }) => unstaged === 'untracked' && '',
};

function describeHead({ branch, commit, upstream, ahead, behind, operation }: GitStatus): string {
  return [
    branch === undefined ? `HEAD detached at ${commit?.slice(0, 10)}` : `On branch ${branch}`,
    !commit && 'no commits yet',
    upstream && `tracking ${upstream}`,
    ahead > 0 && `${ahead} ahead`,
    behind > 0 && `${behind} behind`,
    operation && `${operation} in progress`,
  ]
    .filter(Boolean)
    .join(', ');
}

export const gitStatus = defineTool({
  name: 'git_status',
  category: 'Git',
  description: 'Show the branch, and staged, changed and untracked files.',
  level: 'ask',
  preset: 'read',
  longResult: true,
  schema: z.object({}),

  plan(_, { workspace, locate }) {
    const folder = locate('.');
    const action = { verb: 'Check git status', past: 'Checked git status' };
    return { action, effects: [lists(folder)], workspace, folder };
  },

  prepare: (plan, context) => openRepository(plan, context),

  async run({ repository, folder }, { limits, mayShow, signal }) {
    const status = await readStatus(repository, { paths: ['.'], untracked: 'normal', signal });
    const isShown = await lookAtEach(status.entries, ({ path }) => mayShow(folder, path.replace(/\/$/, '')));
    const entries = status.entries.filter((_, index) => isShown[index]);

    const page = new Page(limits, limits.paths);
    page.add(describeHead(status));
    if (entries.length === 0) page.add('No changes.');
    for (const [title, labelOf] of Object.entries(SECTIONS)) {
      const section = entries.filter((entry) => typeof labelOf(entry) === 'string');
      if (section.length > 0) page.add(`${title}:`);
      section.every((entry) => {
        const from = labelOf(entry) === 'renamed: ' ? entry.renamedFrom : undefined;
        const names = withRename(entry.path, from && mayShow(folder, from) ? from : undefined);
        return page.add(`  ${labelOf(entry)}${names}`);
      });
    }
    const changes = `${status.complete ? '' : 'over '}${count(entries.length, 'change')}`;
    return {
      output: page.lines.join('\n'),
      notice: page.notice(`Cut: there are ${changes}.`),
      outcome: entries.length === 0 ? 'clean' : changes,
    };
  },
});
