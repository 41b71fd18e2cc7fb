// Reads Markdown into the flat list of blocks that both Word and PDF are made from.
import { decodeHTMLStrict } from 'entities/decode';
import { lexer, type MarkedToken, type Token, type Tokens } from 'marked';

export interface Span {
  text: string;
  bold?: boolean;
  italics?: boolean;
  strike?: boolean;
  code?: boolean;
  link?: string;
}

interface Place {
  /** How many lists it is inside. */
  depth: number;
  quoted: boolean;
}

/** On the first paragraph of a list item. A list of bullets has no `start`. */
export interface Marker {
  list: { start?: number };
  index: number;
}

export type Alignment = 'left' | 'center' | 'right';

export type Block = Place &
  (
    | { kind: 'heading'; level: number; spans: Span[] }
    | { kind: 'paragraph'; spans: Span[]; marker?: Marker }
    | { kind: 'code'; lines: string[] }
    | { kind: 'table'; rows: Span[][][]; alignments: Alignment[] }
    | { kind: 'rule' }
  );

/** Such as the escapes of coloured terminal output. One of them makes a Word file unreadable. */
const CONTROL_CHARACTERS = /[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu;

export function parseMarkdown(markdown: string): Block[] {
  return blocksOf(lexer(printable(markdown)), { depth: 0, quoted: false });
}

export const plainText = (spans: Span[]): string => spans.map(({ text }) => text).join('');

const printable = (text: string): string => text.replace(CONTROL_CHARACTERS, '').toWellFormed();

function blocksOf(tokens: Token[], place: Place): Block[] {
  return (tokens as MarkedToken[]).flatMap((token): Block | Block[] => {
    switch (token.type) {
      case 'heading':
        return { ...place, kind: 'heading', level: token.depth, spans: spansOf(token.tokens) };
      case 'paragraph':
      case 'text':
        return { ...place, kind: 'paragraph', spans: spansOf(token.tokens ?? [token]) };
      case 'html':
        return { ...place, kind: 'paragraph', spans: [{ text: token.text.trim() }] };
      case 'code':
        return { ...place, kind: 'code', lines: token.text.replaceAll('\t', '    ').split('\n') };
      case 'blockquote':
        return blocksOf(token.tokens, { ...place, quoted: true });
      case 'list':
        return itemsOf(token, { ...place, depth: place.depth + 1 });
      case 'table': {
        const rows = [token.header, ...token.rows].map((cells, row) =>
          cells.map((cell) => spansOf(cell.tokens, row === 0 ? { bold: true } : {})),
        );
        return { ...place, kind: 'table', rows, alignments: token.align.map((side) => side ?? 'left') };
      }
      case 'hr':
        return { ...place, kind: 'rule' };
      default:
        return [];
    }
  });
}

function itemsOf({ items, start }: Tokens.List, place: Place): Block[] {
  const list = { start: start === '' ? undefined : start };
  return items.flatMap(({ tokens, task, checked }, index) => {
    const blocks = blocksOf(tokens, place);
    const [first] = blocks;
    const leads = first?.kind === 'paragraph' && !first.marker;
    const spans = [...(task ? [{ text: checked ? '☑ ' : '☐ ' }] : []), ...(leads ? first.spans : [])];
    return [{ ...place, kind: 'paragraph', spans, marker: { list, index } }, ...blocks.slice(leads ? 1 : 0)];
  });
}

function spansOf(tokens: Token[], style: Omit<Span, 'text'> = {}): Span[] {
  return (tokens as MarkedToken[]).flatMap((token): Span | Span[] => {
    switch (token.type) {
      case 'strong':
        return spansOf(token.tokens, { ...style, bold: true });
      case 'em':
        return spansOf(token.tokens, { ...style, italics: true });
      case 'del':
        return spansOf(token.tokens, { ...style, strike: true });
      case 'link': {
        const link = /^(https?|mailto):/i.test(token.href) ? URL.parse(token.href)?.href : undefined;
        return spansOf(token.tokens, { ...style, link });
      }
      case 'codespan':
        return { ...style, code: true, text: token.text };
      case 'image':
        // Fetching it would be a read that the gate never saw.
        return { ...style, text: `[image: ${token.text || token.href}]` };
      case 'br':
        return { text: '\n' };
      case 'html':
      case 'escape':
        return { ...style, text: token.text.replace(/^<br\s*\/?>$/i, '\n') };
      case 'text':
        return { ...style, text: printable(decodeHTMLStrict(token.text)).replace(/[\t\n]/g, ' ') };
      default:
        return [];
    }
  });
}
