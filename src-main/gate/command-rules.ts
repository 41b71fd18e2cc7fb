// Command patterns: how they are written, and what they match. They match by words, and a `*` by itself
// stands for none or more.
import { homedir } from 'node:os';
import type { CommandPart, Pattern, Term } from '#preload/commands.ts';
import type { Rule } from '#preload/policy.ts';

interface Wanted {
  text: string;
  /** It is in single quotes, so it stands for that very text and never for a variable, glob or redirect. */
  inert: boolean;
}

type Wanteds = (Wanted | '*')[];

const WORD = /(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|\S)+/g;
const QUOTING = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g;
const HOME = /^(~|\$HOME)(?=\/|$)/;

function readPattern(pattern: string): Wanteds {
  return (pattern.match(WORD) ?? []).flatMap((word): Wanteds => {
    if (word === '*') return ['*'];
    const [, operator, target] = /^(\d*>>?|&>>?)([^>&|(].*)$/s.exec(word) ?? [];
    if (operator && target) return readPattern(`${operator} ${target}`);
    const unquoted = word.replace(
      QUOTING,
      (_, single?: string, double?: string, escaped?: string) =>
        single ?? double?.replace(/\\(["\\])/g, '$1') ?? escaped ?? '',
    );
    return [
      { text: HOME.test(word) ? unquoted.replace(HOME, homedir) : unquoted, inert: word.startsWith("'") },
    ];
  });
}

function writeTerm({ text, live }: Term): string {
  if (/^[\p{L}\d_@%+=:,./^-]+$/u.test(text)) return text;
  if (!live) return `'${text.replaceAll("'", "'\\''")}'`;
  const isBare = /^(\d*[<>&|-]+|[^\s'"\\<>]+)$/.test(text) && text !== '*' && !HOME.test(text);
  return isBare ? text : `"${text.replace(/["\\]/g, '\\$&')}"`;
}

export const writePattern = (pattern: Pattern): string =>
  pattern.map((term) => (term === '*' ? term : writeTerm(term))).join(' ');

/** `fits` compares one word; `skips` says which words may be passed over before a given word of the pattern. */
function matchesInOrder<Word>(
  pattern: Wanteds,
  words: readonly Word[],
  fits: (wanted: Wanted, index: number, position: number) => boolean,
  skips: (index: number, underStar: boolean) => boolean,
): boolean {
  // reached[n]: the pattern so far can account for exactly the first n words.
  let reached = [true, ...words.map(() => false)];
  for (const [position, wanted] of pattern.entries()) {
    const before = reached;
    if (wanted !== '*')
      reached = before.map((_, n) => before[n - 1] === true && fits(wanted, n - 1, position));
    for (let n = 0; n < words.length; n++) reached[n + 1] ||= reached[n] === true && skips(n, wanted === '*');
    if (!reached.includes(true)) return false;
  }
  return reached.at(-1) === true;
}

function spells(pattern: Wanteds, terms: Term[], starTakesAll = false): boolean {
  const [first] = pattern;
  if (first !== '*' && first?.text !== terms[0]?.text) return false;
  return matchesInOrder(
    pattern,
    terms,
    ({ text, inert }, index) => terms[index]?.text === text && !(inert && terms[index].live),
    (index, underStar) => underStar && (starTakesAll || !terms[index]?.guarded),
  );
}

const isOption = (word: string | null | undefined): word is string => /^-./.test(word ?? '');

const plainName = (program: string): string =>
  program
    .replace(/^.*[\\/]/s, '')
    .toLowerCase()
    .replace(/\.(exe|cmd|bat)$/, '');

/** `-rf` is also given by `-fr` and by `-r -f`, and `--force` by `--force=yes`. */
function givesOption(options: string[], wanted: string): boolean {
  if (options.some((option) => option === wanted || option.startsWith(`${wanted}=`))) return true;
  const letters = options.filter((option) => /^-[A-Za-z]{1,5}$/.test(option)).join('');
  return /^-[A-Za-z]{1,4}$/.test(wanted) && Array.from(wanted).every((letter) => letters.includes(letter));
}

/** The program by any path, the pattern's options anywhere, and other options in between. */
function resembles(pattern: Wanteds, words: CommandPart['expected']): boolean {
  const [program] = pattern;
  if (program !== '*' && plainName(program?.text ?? '') !== plainName(words[0] ?? '')) return false;
  const isWantedOption = (wanted: Wanted | '*'): wanted is Wanted => wanted !== '*' && isOption(wanted.text);
  const options = words.filter(isOption);
  if (!pattern.filter(isWantedOption).every(({ text }) => givesOption(options, text))) return false;
  const operands = pattern.filter((wanted) => !isWantedOption(wanted));
  const followsOption = (index: number): boolean =>
    isOption(words[index - 1]) && !words[index - 1]?.includes('=');
  return matchesInOrder(
    operands,
    words,
    ({ text }, index, position) => {
      const word = words[index];
      // An unknown word may be the subcommand that the rule is about.
      if (typeof word !== 'string')
        return index > 0 && !followsOption(index) && !operands.slice(0, position).includes('*');
      return index === 0 ? plainName(word) === plainName(text) : word === text;
    },
    (index, underStar) => underStar || isOption(words[index]) || followsOption(index),
  );
}

/** Whether the rule is about this part itself, and not about the command that it stands beside. */
export function namesPart({ command }: Rule, { spellings }: CommandPart): boolean {
  return command !== undefined && spellings.some((terms) => spells(readPattern(command), terms));
}

export function compileCommand(
  command: string,
  action: Rule['action'],
): { exact: boolean; matches: (part: CommandPart) => boolean } {
  const pattern = readPattern(command);
  const allows = ({ spellings, harmless, opaque }: CommandPart): boolean =>
    !opaque && [spellings, harmless?.beside].some((list) => list?.some((terms) => spells(pattern, terms)));
  const restricts = ({ spellings: [terms = []], expected }: CommandPart): boolean =>
    spells(pattern, terms, true) || resembles(pattern, expected);
  return { exact: !pattern.includes('*'), matches: action === 'allow' ? allows : restricts };
}
