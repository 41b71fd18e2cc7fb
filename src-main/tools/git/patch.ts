// Git's diffs, a line at a time, with the file that each line belongs to.
import type { Repository } from '#main/shell/git-repository.ts';
import { readGit, streamGit } from '#main/shell/git.ts';

export interface PatchQuery {
  /** What `git diff` would compare: nothing, `--cached`, or commits' ids. */
  sides: readonly string[];
  paths: readonly string[];
  signal: AbortSignal;
  maxLineLength?: number;
}

export interface PatchedFile {
  /** From the workspace. */
  name: string;
  renamedFrom?: string;
  binary: boolean;
  /** Lines so far. */
  added: number;
  removed: number;
}

/** `line` and `end` hear only of the files that were admitted, and stop the diff by returning false. */
export interface PatchReader {
  admit: (file: PatchedFile) => boolean;
  line?: (text: string) => boolean;
  end?: (file: PatchedFile) => boolean;
}

/** `--relative` also drops whatever lies outside the workspace. */
const DIFF = ['diff', '--relative', '--find-renames', '--ignore-submodules=dirty', '--submodule=short'];
const PLAIN = ['--no-ext-diff', '--no-textconv', '--no-color'];

const START = 'diff --git ';
/** Long enough for any header. */
const MIN_LINE_LENGTH = 40_000;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git quotes a name that holds a control character, a quote or a backslash. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

function toFile(header: string[]): PatchedFile {
  const field = (label: string): string | undefined => {
    const line = header.find((candidate) => candidate.startsWith(label));
    return line && unquote(line.slice(label.length));
  };
  // Short of a rename, the first line names the same file twice, so it splits in the middle.
  const twice = header[0]?.slice(START.length) ?? '';
  const name = field('rename to ') ?? unquote(twice.slice(0, (twice.length - 1) / 2)).slice('a/'.length);
  const binary = field('Binary files ') !== undefined;
  return { name, renamedFrom: field('rename from '), binary, added: 0, removed: 0 };
}

export async function readPatch(
  repository: Repository,
  { sides, paths, signal, maxLineLength = 0 }: PatchQuery,
  { admit, line = () => true, end = () => true }: PatchReader,
): Promise<void> {
  const [source, target] = sides.includes('-R') ? ['b/', 'a/'] : ['a/', 'b/'];
  const prefixes = [`--src-prefix=${source}`, `--dst-prefix=${target}`];
  // A conflicted file is compared with our side of the merge, in the usual format.
  const conflicts = sides.every((side) => side === '-R') ? ['--ours'] : [];
  const args = [...DIFF, ...PLAIN, ...prefixes, '--diff-filter=u', ...conflicts, ...sides, '--', ...paths];

  let header: string[] | undefined;
  let file: PatchedFile | undefined;
  let goesOn = true;
  const endHeader = (): void => {
    if (!header) return;
    const found = toFile(header);
    file = admit(found) ? found : undefined;
    if (file) goesOn = header.every((text) => line(text));
    header = undefined;
  };
  const endFile = (): void => {
    endHeader();
    if (file) goesOn &&= end(file);
  };

  const maxLength = Math.max(maxLineLength, MIN_LINE_LENGTH);
  // Every line of content starts with a sign or a space, so none can pass for a header.
  await streamGit(repository, args, { signal, maxLength }, (text) => {
    if (text.startsWith('@@')) endHeader();
    if (text.startsWith(START)) {
      endFile();
      header = [text];
    } else if (header) {
      if (!text.startsWith('index ')) header.push(text);
    } else if (file) {
      if (text.startsWith('+')) file.added += 1;
      if (text.startsWith('-')) file.removed += 1;
      goesOn &&= line(text);
    }
    return goesOn;
  });
  if (goesOn) endFile();
}

/** Old names by new ones, across the workspace. A diff of one path takes a renamed file for a new one. */
export async function readRenames(
  repository: Repository,
  { sides, signal }: PatchQuery,
): Promise<Map<string, string>> {
  const args = [...DIFF, '--name-status', '-z', '--diff-filter=R', ...sides, '--', '.'];
  const records = await readGit(repository, args, { signal, separator: '\0' });
  const renames = new Map<string, string>();
  for (let index = 0; index < records.length; index += 3)
    renames.set(records[index + 2] ?? '', records[index + 1] ?? '');
  return renames;
}
