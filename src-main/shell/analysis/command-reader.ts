// Reads simple commands, redirects and here-documents as bash does.
import {
  ASSIGNMENT,
  Doubt,
  emptyWord,
  RESERVED,
  type Command,
  type Redirect,
  type Statement,
  type Word,
} from './syntax.ts';
import { WordReader } from './word-reader.ts';

const BLANKS = /(?:[ \t]|\\\n)*/y;
const REDIRECT = /(\d*)(<<<|<<-|<<|<&|<>|>>|>&|>\||[<>](?!\())|(&>>?)/y;
const END_OF_COMMAND = /[\n;|()#]|&(?!>)|$/y;
const NUMERIC_TEST = /^-(eq|ne|lt|le|gt|ge)$/;

export class CommandReader extends WordReader {
  /** The last thing read was a comment with no line break after it. */
  endsInComment = false;
  /** Text that the grammar may stumble on, with a plain stand-in of the same length for each span. */
  readonly standIns: { start: number; text: string }[] = [];
  /** Here-documents whose bodies begin after the next line break. */
  readonly #pending: Redirect[] = [];
  #pendingSince = 0;

  /** Moves past blanks, comments, line breaks and the here-documents that follow them. */
  skipToToken(): void {
    for (;;) {
      this.take(BLANKS);
      if (this.take(/#[^\n]*/y)) this.endsInComment = this.at === this.source.length;
      if (!this.take(/\n/y)) break;
      const start = this.at;
      if (this.#pending.length > 0 && /(?<!\\)\n/.test(this.source.slice(this.#pendingSince, this.at - 1)))
        throw new Doubt('a here-document begins unclearly');
      for (const redirect of this.#pending.splice(0)) this.#hereDocument(redirect);
      this.#standIn(start, '', ' ');
    }
    if (this.#pending.length > 0 && this.at === this.source.length)
      throw new Doubt('a here-document is not closed');
  }

  command(): Command {
    const command: Command = { kind: 'command', text: '', assignments: [], words: [], redirects: [] };
    const start = this.at;
    let end = start;
    for (; !this.sees(END_OF_COMMAND); this.take(BLANKS)) {
      if (this.sees(REDIRECT)) command.redirects.push(...this.redirects());
      else if (this.sees(/\{\w+(\[\S*\])?\}[<>]/y)) throw new Doubt('a redirect sets a variable');
      else this.#addWord(command);
      end = this.at;
    }
    if (end === start) throw new Doubt('a command is missing');
    command.text = this.source.slice(start, end).trimEnd();
    if (this.sees(/\n/y) && !RESERVED.has(command.words.at(-1)?.source ?? ''))
      this.standIns.push({ start: this.at, text: ';' });
    return command;
  }

  redirects(): Redirect[] {
    const redirects: Redirect[] = [];
    for (let match; this.take(BLANKS) && (match = this.take(REDIRECT));) {
      this.take(BLANKS);
      const operator = match[2] ?? match[3] ?? '';
      if (this.sees(/#/y) || (operator.endsWith('&') && this.sees(/-[^\s;&|)]/y)))
        throw new Doubt('a redirect is unusual');
      const redirect = { descriptor: match[1] ?? '', operator, target: this.word() };
      // Bash expands the word after `>&` a second time.
      if (operator === '>&' && /[$`(]/.test(redirect.target.source))
        throw new Doubt('a redirect is computed');
      if (/^<<-?$/.test(operator) && this.#pending.push(redirect) === 1) this.#pendingSince = this.at;
      if (operator.startsWith('<<')) this.#standIn(match.index, ' <', 'x');
      redirects.push(redirect);
    }
    return redirects;
  }

  /** `(( … ))` */
  calculation(): Statement[] {
    const word = emptyWord();
    if (!this.take(/\(\(/y)) throw new Doubt('its arithmetic is unusual');
    this.arithmetic(word, this.at - 2, '))');
    return word.inner;
  }

  /** `[[ … ]]` */
  condition(): Statement[] {
    const [start, words] = [this.at, [] as Word[]];
    if (!this.take(/\[\[(?=\s)/y)) throw new Doubt('a condition is unusual');
    for (let depth = 0; depth !== 0 || !this.take(/\]\](?=[\s;&|)<>]|$)/y);) {
      if (this.take(/\(/y)) depth++;
      else if (this.take(/\)/y)) depth--;
      else if (this.sees(/#/y)) throw new Doubt('a condition is unusual');
      else if (!this.take(/[ \t\n&|]+|\\\n|[<>](?!\()/y)) words.push(this.word());
    }
    const evaluated = words.filter((_, index) => {
      const [before = '', after = ''] = [words[index - 1]?.source, words[index + 1]?.source];
      return before === '-v' || NUMERIC_TEST.test(before) || NUMERIC_TEST.test(after);
    });
    const expression = evaluated.map(({ source }) => source).join(' ');
    const text = this.source.slice(start, this.at);
    return [
      { kind: 'values', words },
      { kind: 'arithmetic', text, expression },
    ];
  }

  #standIn(start: number, opening: string, filler: string): void {
    if (this.at > start) this.standIns.push({ start, text: opening.padEnd(this.at - start, filler) });
  }

  #addWord({ assignments, words }: Command): void {
    const start = this.at;
    const word = this.word();
    if (/[$`\\'"]/.test(word.source)) this.#standIn(start, '', 'x');
    const assignment = words.length === 0 ? ASSIGNMENT.exec(word.source) : null;
    // Here bash reads on to the matching bracket, past blanks and operators.
    if (words.length === 0 && /^\w+\[(?![\w$+-]*\]\+?=)/.test(word.source))
      throw new Doubt('an array subscript is unusual');
    if (assignment?.[2])
      word.inner.push({ kind: 'arithmetic', text: word.source, expression: assignment[2] });
    (assignment ? assignments : words).push(word);
  }

  #hereDocument(redirect: Redirect): void {
    const { pieces, source } = redirect.target;
    if (/[$`\n]/.test(source)) throw new Doubt('a here-document has an unusual delimiter');
    const delimiter = pieces.map(({ text }) => text).join('');
    const isLiteral = pieces.some(({ quoted }) => quoted);
    let body = '';
    for (;;) {
      if (this.at >= this.source.length) throw new Doubt('a here-document is not closed');
      const [, written = ''] = this.take(isLiteral ? /([^\n]*)\n?/y : /((?:[^\n\\]|\\[^]?)*)\n?/y) ?? [];
      const joined = written.replaceAll('\\\n', '');
      const line = redirect.operator === '<<-' ? joined.replace(/^\t+/, '') : joined;
      if (line === delimiter || joined === delimiter) break;
      // Inside a substitution, bash ends the document at such a line too.
      if (line.startsWith(delimiter) && line.includes(')')) throw new Doubt('a here-document ends unclearly');
      body += `${line}\n`;
    }
    redirect.target = isLiteral
      ? { source: body, pieces: [{ kind: 'text', text: body, quoted: true }], inner: [] }
      : new WordReader(body, this.nesting).document();
  }
}
