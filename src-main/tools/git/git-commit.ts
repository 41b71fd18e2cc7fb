import * as z from 'zod';
import { count, firstLine } from '#main/common/words.ts';
import { lists } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { readStatus, type GitEntry, type GitStatus } from '#main/shell/git-status.ts';
import { changeWithGit } from '#main/shell/git.ts';
import { readCommit } from './history.ts';
import { PreviewDraft } from './preview.ts';
import { changingRepository, locateName, lookAtEach, openRepository } from './repository.ts';

const HOOKS = [
  'pre-commit',
  'prepare-commit-msg',
  'commit-msg',
  'post-commit',
  'post-index-change',
  'reference-transaction',
];

const namesOf = ({ path, staged, renamedFrom }: GitEntry): string[] =>
  staged === 'renamed' && renamedFrom ? [renamedFrom, path] : [path];

function stagedIn({ entries, complete, operation }: GitStatus): GitEntry[] {
  const staged = entries.filter((entry) => entry.staged);
  if (!complete) throw new Error('There are too many changes to check. Commit them in a terminal.');
  if (entries.some(({ unstaged }) => unstaged === 'conflicted'))
    throw new Error('There are unresolved conflicts. Mend the files, then stage them with git_add.');
  if (staged.flatMap(namesOf).some((name) => name.startsWith('../'))) {
    throw new Error(
      'Changes outside the workspace are staged, and the commit would include them. ' +
        'The user can commit or unstage them first.',
    );
  }
  if (staged.length === 0 && operation !== 'merge') throw new Error('Nothing is staged. Use git_add first.');
  return staged;
}

export const gitCommit = defineTool({
  name: 'git_commit',
  category: 'Git',
  description: 'Commit what is staged.',
  level: 'ask',
  preset: 'write',
  schema: z.object({ message: z.string().trim().min(1).max(50_000) }),

  async plan({ message }, context) {
    const action = { verb: 'Commit', past: 'Committed', subject: firstLine(message, 100) };
    return { action, ...(await changingRepository(context)), message };
  },

  async prepare(plan, { signal }) {
    const { repository, visits } = await openRepository(plan, { signal });
    const status = await readStatus(repository, { paths: [], untracked: 'no', signal });
    const staged = stagedIn(status);
    const branch = status.branch ?? 'a detached HEAD';
    const files = count(staged.length, 'file');

    const during = status.operation ? `, in the ${status.operation} in progress` : '';
    const draft = new PreviewDraft(repository, `Commit ${files} to ${branch}${during}`);
    draft.hooks(...HOOKS);
    if (/^(true|yes|on|1)$/i.test(repository.settings.get('commit.gpgsign') ?? ''))
      draft.add('Signs the commit');
    for (const line of ['', ...plan.message.split('\n')]) draft.add(line && `> ${line}`);
    draft.list(staged.map(({ path, staged: label = '' }) => ({ label, name: path })));
    draft.restsOn(status.commit);
    for (const { indexed } of staged) draft.restsOn(indexed);
    await draft.diff({ sides: ['--cached'], paths: ['.'], signal });

    const named = await lookAtEach(staged.flatMap(namesOf), (name) => lists(locateName(repository, name)));
    return { ...draft.finish(), repository, visits: [...visits, ...named], branch, files };
  },

  async run({ repository, message, branch, files }, context) {
    const args = ['commit', '--quiet', '--cleanup=whitespace', '--file=-'];
    await changeWithGit(repository, args, context, { input: message });
    const commit = await readCommit(repository, 'HEAD', context.signal);
    return {
      output: `Committed ${files} to ${branch}: ${commit.shortId} ${commit.message[0]}`,
      outcome: `${commit.shortId} · ${files}`,
    };
  },
});
