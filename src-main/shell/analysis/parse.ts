import { fileURLToPath } from 'node:url';
import type { Node, Parser } from 'web-tree-sitter';
import { CommandReader } from './command-reader.ts';
import { follow } from './structure.ts';
import { Doubt, RESERVED, type Statement } from './syntax.ts';
import type { Nesting } from './word-reader.ts';

const MAX_DEPTH = 16;
const MAX_GUESSES = 8;
/** Nested scripts are parsed again on their own. All of that may come to this many times the line. */
const MAX_REREADING = 24;

let loading: Promise<Parser> | undefined;

async function loadGrammar(): Promise<Parser> {
  const { Language, Parser } = await import('web-tree-sitter');
  await Parser.init();
  const grammar = fileURLToPath(import.meta.resolve('@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm'));
  return new Parser().setLanguage(await Language.load(grammar));
}

/** Reads what commands it can, with no regard to structure, so that a blocked one is still refused. */
function salvage(reader: CommandReader): Statement[] {
  const statements: Statement[] = [];
  for (let failures = 0; reader.at < reader.source.length && failures < MAX_GUESSES;) {
    const start = reader.at;
    try {
      reader.skipToToken();
      const operators = reader.take(/[;&|() \t]*/y)?.[0].trim();
      if (reader.sees(/[\n#]|$/y)) continue;
      const command = reader.command();
      while (RESERVED.has(command.words[0]?.source ?? '')) command.words.shift();
      if (command.words.length > 0) statements.push({ ...command, piped: operators === '|' });
    } catch (error) {
      if (!(error instanceof Doubt)) throw error;
      failures++;
      reader.at = Math.max(reader.at, start + 1);
      reader.take(/[^\n;&|]*/y);
    }
  }
  return statements;
}

function plainCopy({ source, standIns }: CommandReader): string {
  let copy = '';
  for (const { start, text } of standIns)
    if (start >= copy.length) copy += source.slice(copy.length, start) + text;
  return copy + source.slice(copy.length);
}

/** Parses one line and the scripts nested in it, within one budget. */
export class ScriptParser {
  readonly #parser: Parser;
  #budget: number;
  #depth = 0;

  static async for(line: string): Promise<ScriptParser> {
    return new ScriptParser(await (loading ??= loadGrammar()), MAX_REREADING * (line.length + 100));
  }

  private constructor(parser: Parser, budget: number) {
    this.#parser = parser;
    this.#budget = budget;
  }

  parse(script: string, enclosed = false): Statement[] {
    const unreadable = (reason: string): Statement => ({ kind: 'unreadable', text: script, reason });
    if (this.#depth >= MAX_DEPTH || script.length > this.#budget)
      return [unreadable('it is nested too deeply')];
    this.#depth++;
    const statements = this.#withTree(script, (root) => this.#read(script, root, enclosed));
    this.#depth--;
    return statements;
  }

  #read(script: string, root: Node, enclosed: boolean): Statement[] {
    const parsed = new Map<string, Statement[]>();
    const nesting: Nesting = {
      parse: (inner, isEnclosed) => {
        const key = `${isEnclosed} ${inner}`;
        const statements = parsed.get(key) ?? this.parse(inner, isEnclosed);
        parsed.set(key, statements);
        return statements;
      },
      endOf: (source, start) =>
        (source === script && endInTree(root, start)) || this.#guessEnd(source, start),
    };
    const attempt = (tree: Node): Statement[] | Doubt => {
      try {
        if (/(?![\t\n])\p{Cc}/u.test(script)) throw new Doubt('it holds control characters');
        const reader = new CommandReader(script, nesting);
        const statements = follow(tree, reader);
        return enclosed && reader.endsInComment ? new Doubt('a substitution ends in a comment') : statements;
      } catch (error) {
        if (error instanceof Doubt) return error;
        throw error;
      }
    };
    const first = attempt(root);
    if (!(first instanceof Doubt)) return first;

    // The grammar fails on some everyday lines, such as `a <<EOF 2>&1 | b`. It gets a second try on a
    // plainer copy. That tree is checked against the real text like the first, so it can hide nothing.
    const reader = new CommandReader(script, nesting);
    const salvaged = salvage(reader);
    const second = this.#withTree(plainCopy(reader), attempt);
    return second instanceof Doubt
      ? [{ kind: 'unreadable', text: script, reason: second.message }, ...salvaged]
      : second;
  }

  /** For a substitution that the grammar took for text: the first parenthesis that completes it. */
  #guessEnd(source: string, start: number): number {
    for (let guess = 0, end = start; guess < MAX_GUESSES; guess++) {
      end = source.indexOf(')', end) + 1;
      const candidate = `: ${source.slice(start, end)}`;
      if (end === 0 || candidate.length > this.#budget) break;
      if (this.#withTree(candidate, (root) => !root.hasError && endInTree(root, 2) === candidate.length))
        return end;
    }
    throw new Doubt('a substitution is not closed');
  }

  #withTree<Result>(script: string, read: (root: Node) => Result): Result {
    this.#budget -= script.length;
    const tree = this.#parser.parse(script);
    if (!tree) throw new Error('The bash grammar is not loaded.');
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  }
}

function endInTree(root: Node, start: number): number | undefined {
  const opener = root.descendantForIndex(start, start + 2);
  if (opener?.endIndex !== start + 2 || !/^[$<>]\($/.test(opener.type)) return undefined;
  const closer = opener.parent?.type.endsWith('_substitution') ? opener.parent.lastChild : undefined;
  return closer?.type === ')' && !closer.isMissing ? closer.endIndex : undefined;
}
