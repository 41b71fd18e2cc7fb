// A diff for the model, without the files that are closed to it.
import { join, relative } from 'node:path';
import { count } from '#main/common/words.ts';
import { Page } from '#main/gate/limits.ts';
import type { Result, RunContext } from '#main/gate/tool.ts';
import type { Repository } from '#main/shell/git-repository.ts';
import type { Location } from '#main/workspace/locate.ts';
import { readPatch, readRenames, type PatchedFile } from './patch.ts';
import { pathspecOf } from './repository.ts';

export interface DiffRequest {
  repository: Repository;
  target: Location;
  sides: readonly string[];
  stat?: boolean;
  /** Lines to go first. */
  heading?: string[];
}

/** A name with a line break must not pass for two. */
export const printable = (name: string): string => (/\p{Cc}/u.test(name) ? JSON.stringify(name) : name);

export const withRename = (name: string, from: string | undefined): string =>
  from === undefined ? printable(name) : `${printable(from)} -> ${printable(name)}`;

function statLine({ name, renamedFrom, binary, added, removed }: PatchedFile): string {
  return `${withRename(name, renamedFrom)} | ${binary ? 'binary' : `+${added} -${removed}`}`;
}

export async function reportDiff(
  { repository, target, sides, stat = false, heading = [] }: DiffRequest,
  { limits, mayShow, signal }: RunContext,
): Promise<Result> {
  const pathspec = pathspecOf(repository, target);
  const query = { sides, paths: [pathspec], signal, maxLineLength: limits.lineChars };
  const renames = pathspec !== '.' && sides.length > 0 ? await readRenames(repository, query) : undefined;
  const isOpen = (name: string | undefined): boolean =>
    name === undefined || mayShow(target, relative(target.path, join(repository.folder, name)));

  const page = new Page(limits);
  for (const line of heading) page.add(line);
  let [shown, closed] = [0, 0];
  const admit = ({ name, renamedFrom }: PatchedFile): boolean => {
    const admitted = [name, renamedFrom, renames?.get(name)].every(isOpen);
    if (admitted) shown += 1;
    else closed += 1;
    return admitted;
  };
  await readPatch(
    repository,
    query,
    stat ? { admit, end: (file) => page.add(statLine(file)) } : { admit, line: (text) => page.add(text) },
  );

  const files = count(shown, 'file');
  const notices = [
    closed > 0 && `Left out: ${count(closed, 'secret or denied file')}.`,
    page.notice(`Cut after ${files}. Narrow it with path.`),
  ];
  return {
    output: page.lines.join('\n').trimEnd() || (closed > 0 ? '' : 'No changes.'),
    notice: notices.filter(Boolean).join(' '),
    outcome: page.isFull ? `over ${files}` : files,
  };
}
