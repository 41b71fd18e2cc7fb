// From a word as written to the arguments that it becomes.
import type { Arg, Invocation } from './invocation.ts';
import { HOME } from './places.ts';
import { ASSIGNMENT, type Piece, type Word } from './syntax.ts';
import type { Variables } from './variables.ts';

const MAX_ALTERNATIVES = 64;
const MAX_BRACED_LENGTH = 1000;
const MAX_VALUE_LENGTH = 4096;

export interface Scope {
  variables: Variables;
  cwd: string | undefined;
}

const isBare = ({ kind, quoted }: Piece): boolean => kind === 'text' && !quoted;

/** The word's unquoted text, with a placeholder for each other piece. No line holds control characters. */
const skeleton = (pieces: Piece[]): string =>
  pieces.map((piece) => (isBare(piece) ? piece.text : '\0')).join('');

function range(body: string): string[] | undefined {
  const [, from, to] = /^(0|[1-9]\d{0,8})\.\.(0|[1-9]\d{0,8})$/.exec(body)?.map(Number) ?? [];
  if (from === undefined || to === undefined || to < from || to - from >= MAX_ALTERNATIVES) return undefined;
  return Array.from({ length: to - from + 1 }, (_, step) => String(from + step));
}

/** Undefined for braces that are nested, or come to too many words. */
function expandBraces(pieces: Piece[]): Piece[][] | undefined {
  const bare = skeleton(pieces);
  if (!bare.includes('{') || !/,|\.\./.test(bare)) return [pieces];
  if (bare.length > MAX_BRACED_LENGTH || /\{[^}]*\{/.test(bare)) return undefined;
  const others = pieces.filter((piece) => !isBare(piece));
  const restore = (text: string): Piece[] =>
    (text.match(/\0|[^\0]+/g) ?? []).map(
      (run) => (run === '\0' && others.shift()) || { kind: 'text', text: run, quoted: false },
    );
  let words: Piece[][] = [[]];
  for (const [index, run] of bare.split(/\{([^{}]*(?:,|\.\.)[^{}]*)\}/).entries()) {
    const isBraced = index % 2 === 1;
    const options = isBraced ? (run.includes(',') ? run.split(',') : range(run)) : [run];
    if (!options || options.length * words.length > MAX_ALTERNATIVES || (!isBraced && /\}/.test(run)))
      return undefined;
    const endings = options.map(restore);
    words = words.flatMap((word) => endings.map((ending) => [...word, ...ending]));
  }
  return words.filter((word) => word.length > 0);
}

/** `~` and `$HOME` are known, unless the line sets HOME. */
function withHome(pieces: Piece[], { variables }: Scope): Piece[] {
  const home: Piece = { kind: 'variable', text: '$HOME', quoted: true, variable: 'HOME' };
  const [first, ...rest] = pieces;
  const tilde = first && isBare(first) ? /^(\w+=)?~([\w.+-]*)(\/.*)?$/s.exec(first.text) : null;
  if (first && tilde && (tilde[3] || rest.length === 0)) {
    const [, before = '', user, after = ''] = tilde;
    const folder: Piece = user ? { kind: 'output', text: `~${user}`, quoted: true } : home;
    pieces = [{ ...first, text: before }, folder, { ...first, text: after }, ...rest];
  }
  if (variables.isSet('HOME')) return pieces;
  return pieces.map((piece) =>
    piece.variable === 'HOME' ? { kind: 'text', text: HOME, quoted: true } : piece,
  );
}

function valueOf({ kind, text, variable }: Piece, { variables, cwd }: Scope): string | undefined {
  if (kind === 'text') return text;
  if (/^(\$PWD|\$\{PWD\}|\$\(pwd\)|`pwd`|~\+)$/.test(text)) return cwd;
  if (/^~\w/.test(text)) return text === '~root' ? '/root' : `/home/${text.slice(1)}`;
  if (/^\$\{HOME(:?-.*|%\/)\}$/.test(text)) return HOME;
  return variable === undefined ? undefined : variables.valueOf(variable);
}

export function toArg(written: Piece[], sources: Invocation[], scope: Scope): Arg {
  const pieces = withHome(written, scope);
  const values = pieces.map((piece) => valueOf(piece, scope));
  const dynamic = pieces.some(({ kind }) => kind !== 'text');
  const isKnown = !values.includes(undefined) && (!dynamic || values.join('').length <= MAX_VALUE_LENGTH);
  const first = pieces.find(({ text }) => text !== '');
  const bare = skeleton(pieces);
  const startsOpen = first && (isBare(first) ? /^([*?]|\[.*\])/s.test(bare) : first.kind !== 'text');
  const glob = /[*?]/.test(bare) || (bare.includes('[') && bare.lastIndexOf(']') > bare.indexOf('['));
  return {
    text: pieces.map(({ text }) => text).join(''),
    value: isKnown ? values.join('') : undefined,
    pieces,
    dynamic,
    glob,
    mayBeOption:
      (startsOpen === true && first?.kind !== 'number' && !/^[<>]\(/.test(first?.text ?? '')) ||
      ((dynamic || glob) && first?.text.startsWith('-') === true && !/^--[\w-]+=/.test(first.text)) ||
      pieces.some(({ kind, quoted }) => !quoted && (kind === 'variable' || kind === 'output')),
    sources,
  };
}

export function expand({ pieces, source }: Word, sources: Invocation[], scope: Scope): Arg[] {
  const alternatives = expandBraces(pieces);
  if (alternatives?.length === 1) return [{ ...toArg(alternatives[0] ?? [], sources, scope), source }];
  if (alternatives) return alternatives.map((alternative) => toArg(alternative, sources, scope));
  const kind = /^\{-?\d+\.\.-?\d+(\.\.\d+)?\}$/.test(source) ? 'number' : 'output';
  return [toArg([{ kind, text: pieces.map(({ text }) => text).join(''), quoted: false }], sources, scope)];
}

/** The variable that `NAME=value` sets, and its value if that is whole. */
export function readAssignment(arg: Arg, scope: Scope): { name: string; value?: Arg } | undefined {
  const [head, name, , appends] = ASSIGNMENT.exec(arg.text) ?? [];
  const [first, ...rest] = arg.pieces;
  if (!head || !name || !first) return undefined;
  if (appends || !first.text.startsWith(head)) return { name };
  return { name, value: toArg([{ ...first, text: first.text.slice(head.length) }, ...rest], [], scope) };
}
