import { Lexer, type Token } from 'marked';

/** More text can still change the last block, and join it to the one before the blank line. */
const UNSETTLED = 3;

/** A lexer for a text that grows. It reads only the tail again, and settled blocks keep their identity. */
export function createBlockLexer(): (text: string) => Token[] {
  let blocks: Token[] = [];
  return (text) => {
    const settled = blocks.slice(0, -UNSETTLED);
    const head = settled.map(({ raw }) => raw).join('');
    const extended =
      head && text.startsWith(head) ? [...settled, ...Lexer.lex(text.slice(head.length))] : undefined;
    // A link's definition reaches into every block.
    blocks = extended?.every(({ type }) => type !== 'def') ? extended : Lexer.lex(text);
    return blocks;
  };
}
