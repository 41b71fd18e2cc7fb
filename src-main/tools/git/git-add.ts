import * as z from 'zod';
import { UsageError } from '#main/common/errors.ts';
import { count } from '#main/common/words.ts';
import { lists, reads } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { readStatus, type GitEntry } from '#main/shell/git-status.ts';
import { changeWithGit } from '#main/shell/git.ts';
import { readLines } from '#main/workspace/lines.ts';
import type { Location } from '#main/workspace/locate.ts';
import { PreviewDraft } from './preview.ts';
import {
  changingRepository,
  isAtOrBelow,
  locateName,
  lookAtEach,
  openRepository,
  pathSchema,
  pathspecOf,
  pathsSchema,
  UNFOLLOWED,
} from './repository.ts';

const MAX_QUOTED_FILES = 50;

function checkTarget(target: Location, pathspec: string, entries: readonly GitEntry[]): void {
  const covers = ({ path }: GitEntry): boolean => isAtOrBelow(path.replace(/\/$/, ''), pathspec);
  if (entries.some((entry) => entry.unstaged === 'ignored' && covers(entry)))
    throw new Error(`${target.shown} is ignored by git. Take it out of .gitignore to stage it.`);
  const isKnown = ({ path, renamedFrom = path }: GitEntry): boolean =>
    isAtOrBelow(pathspec, path) || isAtOrBelow(pathspec, renamedFrom);
  if (target.type === 'missing' && !entries.some(isKnown)) throw new Error(`${target.shown} does not exist.`);
}

/** Git's diff leaves out files that it does not track yet. */
async function quoteNew(draft: PreviewDraft, files: readonly Location[], signal: AbortSignal): Promise<void> {
  const quotable = files.filter(({ type }) => type === 'file').slice(0, MAX_QUOTED_FILES);
  for (const file of quotable.filter(({ shown }) => draft.mayQuote(shown))) {
    const take = draft.file(file.shown, 'create');
    let begun = false;
    await readLines(file, { maxLength: 2000, signal }, (line) => {
      begun ||= take('@@ -0 +1 @@');
      return take(`+${line}`);
    }).catch(() => begun || take('It cannot be shown as text.'));
  }
}

export const gitAdd = defineTool({
  name: 'git_add',
  category: 'Git',
  description: 'Stage files or folders, deletions too. No globs.',
  level: 'ask',
  preset: 'write',
  schema: z.object({ paths: pathsSchema.optional(), path: pathSchema.optional() }),

  async plan({ paths = [], path }, context) {
    const targets = [...paths, ...(path ? [path] : [])].map((spelt) => context.locate(spelt, UNFOLLOWED));
    if (targets.length === 0) throw new UsageError('git_add needs paths. ["."] stages everything.');
    const action = { verb: 'Stage', past: 'Staged', subject: targets.map(({ shown }) => shown).join(', ') };
    return { action, ...(await changingRepository(context, ...targets.map(reads))), targets };
  },

  async prepare(plan, { signal }) {
    const { repository, visits } = await openRepository(plan, { signal });
    const paths = plan.targets.map((target) => pathspecOf(repository, target));
    const status = await readStatus(repository, { paths, untracked: 'all', ignored: true, signal });
    if (!status.complete) throw new Error('There are too many changes to stage at once. Take them in parts.');
    for (const target of plan.targets) checkTarget(target, pathspecOf(repository, target), status.entries);

    const changed = status.entries.filter(({ unstaged }) => unstaged && unstaged !== 'ignored');
    // With every untracked file listed, a folder can only be a repository of its own.
    const entries = changed.filter(({ path }) => !path.endsWith('/'));
    const rows = entries.flatMap(({ path, unstaged = '', renamedFrom }) => [
      ...(unstaged === 'renamed' && renamedFrom ? [{ label: 'deleted', name: renamedFrom }] : []),
      { label: { untracked: 'new', conflicted: 'resolved' }[unstaged] ?? unstaged, name: path },
    ]);
    const files = await lookAtEach(rows, ({ name }) => locateName(repository, name));

    const draft = new PreviewDraft(repository, `Stage ${count(rows.length, 'file')}`);
    draft.hooks('post-index-change');
    draft.list(rows);
    await draft.restsOnFiles(files);
    if (rows.some(({ label }) => label !== 'new')) await draft.diff({ sides: [], paths, signal });
    await quoteNew(
      draft,
      files.filter((_, index) => rows[index]?.label === 'new'),
      signal,
    );
    return {
      ...draft.finish(),
      repository,
      visits: [...visits, ...files.map((file) => (file.type === 'missing' ? lists(file) : reads(file)))],
      names: rows.map(({ name }) => name),
      nested: changed.length - entries.length,
    };
  },

  async run({ repository, names, nested }, context) {
    const notice =
      nested > 0 ? `Left out: ${count(nested, 'nested repository', 'nested repositories')}.` : '';
    if (names.length === 0) return { output: 'Nothing to stage.', notice, outcome: 'nothing' };
    // Unlike `git add`, this takes exactly the files that were shown, and nothing that has appeared since.
    const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
    await changeWithGit(repository, args, context, { input: names.map((name) => `${name}\0`).join('') });
    return { output: `Staged ${count(names.length, 'file')}.`, notice, outcome: count(names.length, 'file') };
  },
});
