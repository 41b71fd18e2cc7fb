// Reads words as bash does. The grammar's own word nodes miss substitutions in backquotes, in the
// patterns of `${…}` and in here-documents, so they are not relied on.
import { decodeEscapes } from './escapes.ts';
import { ASSIGNMENT, Doubt, emptyWord, type Piece, type Statement, type Word } from './syntax.ts';

export interface Nesting {
  /** `enclosed` if a parenthesis is to end it. */
  parse(script: string, enclosed: boolean): Statement[];
  /** The index just past the substitution that opens at `start`. */
  endOf(source: string, start: number): number;
}

const MAX_OPEN_EXPANSIONS = 32;

const PLAIN = /[^ \t\n;&|<>()'"`$\\]+/y;
const PARAMETER = /([#!](?!\}))?([A-Za-z_]\w*|\d+|[@*#?$!-])/y;
const OPERATOR = /:?[-=?+]|[:#%/^,]|@[QEAaUuLKk]|(?=\})/y;

function add(word: Word, kind: Piece['kind'], text: string, quoted: boolean, variable?: string): void {
  const last = word.pieces.at(-1);
  if (kind === 'text' && last?.kind === 'text' && last.quoted === quoted) last.text += text;
  else word.pieces.push({ kind, text, quoted, variable });
}

export class WordReader {
  readonly source: string;
  readonly nesting: Nesting;
  at = 0;
  #open = 0;

  constructor(source: string, nesting: Nesting) {
    this.source = source;
    this.nesting = nesting;
  }

  /** Moves past a match of the sticky pattern, if there is one here. */
  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.source);
  }

  word(): Word {
    const [word, start] = [emptyWord(), this.at];
    while (this.#unquoted(word));
    if (this.at === start) throw new Doubt('a word is missing');
    word.source = this.source.slice(start, this.at);
    if (this.sees(/\(/y) && ASSIGNMENT.exec(word.source)?.[0] === word.source) this.#array(word);
    return word;
  }

  /** The whole source, as the body of a here-document. */
  document(): Word {
    const word = { ...emptyWord(), source: this.source };
    while (this.at < this.source.length) this.#quoted(word, /[^$`\\]+/y, /\\([$`\\])/y);
    return word;
  }

  /** Reads up to and past `closer`, from just inside an arithmetic expression that opened at `start`. */
  arithmetic(word: Word, start: number, closer: '))' | ']' | '}'): void {
    const from = this.at;
    for (let depth = 0; depth > 0 || !this.source.startsWith(closer, this.at);) {
      if (this.take(/[([]/y)) depth++;
      else if (depth > 0 && this.take(/[)\]]/y)) depth--;
      else if (!this.take(/[^()[\]{}'"`$\\]+/y) && !this.#embedded(word))
        throw new Doubt('its arithmetic is unusual');
    }
    const expression = this.source.slice(from, this.at);
    if (/(^|\s)#/.test(expression)) throw new Doubt('its arithmetic is unusual');
    this.at += closer.length;
    word.inner.push({ kind: 'arithmetic', text: this.source.slice(start, this.at), expression });
  }

  #unquoted(word: Word): boolean {
    let match;
    if ((match = this.take(PLAIN))) add(word, 'text', match[0], false);
    else if ((match = this.take(/'([^']*)'|\\([^\n])/y))) add(word, 'text', match[1] ?? match[2] ?? '', true);
    else if ((match = this.take(/\$'((?:[^'\\]|\\[^])*)'/y)))
      add(word, 'text', decodeEscapes(match[1] ?? ''), true);
    else if (this.take(/\$?"/y)) this.#doubleQuoted(word);
    else if (this.sees(/[<>]\(/y)) this.#substitution(word, true);
    else if (this.sees(/[$`]/y)) this.#expansion(word, false);
    else if (this.sees(/'/y)) throw new Doubt('a quote is not closed');
    else if (this.sees(/\\(?!\n[ \t\n])/y)) throw new Doubt('a backslash joins two lines inside a word');
    else return false;
    return true;
  }

  #doubleQuoted(word: Word): void {
    add(word, 'text', '', true);
    while (!this.take(/"/y)) {
      if (this.at >= this.source.length) throw new Doubt('a quote is not closed');
      this.#quoted(word, /[^"$`\\]+/y, /\\(?:(["$`\\])|\n)/y);
    }
  }

  #quoted(word: Word, plain: RegExp, escape: RegExp): void {
    let match;
    if ((match = this.take(escape))) add(word, 'text', match[1] ?? '', true);
    else if ((match = this.take(plain) ?? this.take(/\\/y))) add(word, 'text', match[0], true);
    else this.#expansion(word, true);
  }

  /** Reads an expansion or a quoted string inside another expansion, keeping only what it runs. */
  #embedded({ inner }: Word): boolean {
    const word = { ...emptyWord(), inner };
    if (this.take(/"/y)) this.#doubleQuoted(word);
    else if (this.sees(/[$`]/y)) this.#expansion(word, true);
    else return false;
    return true;
  }

  #array(word: Word): void {
    const start = this.at++;
    while (!this.take(/[ \t\n]*\)/y)) {
      this.take(/([ \t\n]|\\\n)*/y);
      if (this.sees(/[[#]/y)) throw new Doubt('an array has subscripts or comments');
      word.inner.push(...this.word().inner);
    }
    if (!this.sees(/[ \t\n;&|)]|$/y)) throw new Doubt('text follows an array');
    add(word, 'output', this.source.slice(start, this.at), true);
    word.source += this.source.slice(start, this.at);
  }

  #expansion(word: Word, quoted: boolean): void {
    if (++this.#open > MAX_OPEN_EXPANSIONS) throw new Doubt('it is nested too deeply');
    const start = this.at;
    let match;
    if (this.sees(/\$\w*\\\n\S/y)) throw new Doubt('a backslash joins two lines inside a word');
    if ((match = this.take(/\$(\(\(|\[)/y))) {
      this.arithmetic(word, start, match[1] === '[' ? ']' : '))');
      add(word, 'number', this.source.slice(start, this.at), quoted);
    } else if (this.sees(/\$\(/y)) this.#substitution(word, quoted);
    else if (this.take(/\$\{/y)) this.#parameter(word, start, quoted);
    else if ((match = this.take(/\$[#?$!]/y))) add(word, 'number', match[0], quoted);
    else if ((match = this.take(/\$([A-Za-z_]\w*|[\d@*-])/y)))
      add(word, 'variable', match[0], quoted && match[1] !== '@', match[1]);
    else if (this.take(/\$/y)) add(word, 'text', '$', quoted);
    else this.#backquotes(word, quoted);
    this.#open--;
  }

  #backquotes(word: Word, quoted: boolean): void {
    const [whole, body = ''] = this.take(/`((?:[^`\\]|\\[^])*)`/y) ?? [];
    if (!whole) throw new Doubt('a backquote is not closed');
    // Whether these lose their backslash depends on what surrounds the backquotes.
    if (/\\\n/.test(body) || (quoted && body.includes('\\"')))
      throw new Doubt('it has escapes inside backquotes');
    this.#runs(word, body.replace(/\\([$`\\])/g, '$1'), whole, quoted);
  }

  #substitution(word: Word, quoted: boolean): void {
    const start = this.at;
    this.at = this.nesting.endOf(this.source, start);
    const whole = this.source.slice(start, this.at);
    this.#runs(word, whole.slice(2, -1), whole, quoted);
  }

  #runs(word: Word, script: string, text: string, quoted: boolean): void {
    const body = this.nesting.parse(script, text.endsWith(')'));
    word.inner.push({ kind: 'group', body, redirects: [], subshell: true, piped: text.startsWith('>') });
    add(word, 'output', text, quoted);
  }

  #parameter(word: Word, start: number, quoted: boolean): void {
    const [, prefix, name] = this.take(PARAMETER) ?? [];
    const all = this.take(/\[[@*]\]/y) !== null;
    const indexed = !all && this.take(/\[/y) !== null;
    if (indexed) this.arithmetic(word, this.at - 1, ']');
    const [operator] = this.take(OPERATOR) ?? [];
    if (name === undefined || operator === undefined) throw new Doubt('a parameter expansion is unusual');
    if (operator === ':') this.arithmetic(word, start, '}');
    else this.#operand(word);

    const text = this.source.slice(start, this.at);
    if (prefix === '!' && !all) word.inner.push({ kind: 'arithmetic', text, expression: `$${name}` });
    if (operator.endsWith('=')) {
      const value: Word = { source: text, pieces: [{ kind: 'output', text, quoted }], inner: [] };
      word.inner.push({ kind: 'values', words: [value], variable: name });
    }
    const isPlain = !prefix && !all && !indexed && /^(:?\?)?$/.test(operator);
    const kind = prefix === '#' ? 'number' : isPlain ? 'variable' : 'output';
    add(word, kind, text, quoted && !all && name !== '@', isPlain ? name : undefined);
  }

  #operand(word: Word): void {
    while (!this.take(/\}/y)) {
      // Single quotes count in some operands and not in others, so they may hold only what reads the same.
      const inert = /[^}'"`$\\<>]+|[<>](?![(\\])|\\[^\n]|\$'(?:\\[nrt]|[^'"`$\\}])*'|'[^'"`$\\}]*'/y;
      if (!this.take(inert) && (this.sees(/\$'/y) || !this.#embedded(word)))
        throw new Doubt('a parameter expansion is unusual');
    }
  }
}
