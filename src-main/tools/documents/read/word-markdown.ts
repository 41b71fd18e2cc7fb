// From mammoth's tree of a Word document to Markdown.
import { tableRow, tableRule } from '../table.ts';

/** The fields that are used here. The package declares no types for its tree. */
interface Element {
  type: string;
  children?: Element[];
  value?: string;
  styleId?: string | null;
  styleName?: string | null;
  numbering?: { isOrdered: boolean; level: string } | null;
  isBold?: boolean;
  isItalic?: boolean;
  isStrikethrough?: boolean;
  checked?: boolean;
  href?: string;
  altText?: string;
  colSpan?: number;
  rowSpan?: number;
}

export interface WordDocument {
  children: Element[];
  notes: { resolve(reference: Element): { body: Element[] } | null };
}

/** Word's own limits. */
const MAX_COLUMNS = 63;
const MAX_LEVEL = 8;

export function toMarkdown(document: WordDocument): string {
  const writer = new Writer();
  const body = writer.blocks(document.children);
  const notes = [...writer.noteReferences].map(
    (reference, index) => `[^${index + 1}]: ${writer.blocks(document.notes.resolve(reference)?.body)}`,
  );
  return [body, ...notes].join('\n\n');
}

class Writer {
  readonly noteReferences: Element[] = [];

  blocks(elements: Element[] = [], gap = '\n\n'): string {
    let markdown = '';
    /** For each level of the list in hand, the number of its latest item. */
    let counters: number[] = [];
    for (const element of elements) {
      const text = element.type === 'table' ? this.#table(element) : this.#inline(element.children).trimEnd();
      if (!text.trim()) continue;
      const heading = headingLevel(element);
      const item = heading ? undefined : element.numbering;
      if (markdown) markdown += item && counters.length > 0 ? '\n' : gap;
      if (item) {
        const level = Math.min(Number(item.level) || 0, MAX_LEVEL);
        counters.length = level + 1;
        counters[level] = item.isOrdered ? (counters[level] ?? 0) + 1 : 0;
        markdown += `${'    '.repeat(level)}${item.isOrdered ? `${counters[level]}.` : '-'} ${text}`;
      } else {
        counters = [];
        markdown += heading ? `${'#'.repeat(heading)} ${text}` : text;
      }
    }
    return markdown;
  }

  /** A merged cell's text goes in its first place, and the places that it covers stay empty. */
  #table({ children: rows = [] }: Element): string {
    const grid: string[][] = rows.map(() => []);
    rows.forEach(({ children: cells = [] }, top) => {
      let left = 0;
      for (const { children, colSpan = 1, rowSpan = 1 } of cells) {
        while (grid[top]?.[left] !== undefined) left += 1;
        grid.slice(top, top + rowSpan).forEach((row, down) => {
          for (let across = 0; across < Math.min(colSpan, MAX_COLUMNS); across++)
            row[left + across] = down + across === 0 ? this.blocks(children, '\n') : '';
        });
      }
    });
    const length = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
    if (length === 0) return '';
    const lines = grid.map((row) => tableRow(Array.from({ length }, (_, column) => row[column] ?? '')));
    return lines.toSpliced(1, 0, tableRule(length)).join('\n');
  }

  /** Word splits text into runs at will, so neighbours with the same emphasis are joined first. */
  #inline(elements: Element[] = []): string {
    const spans: { mark: string; text: string }[] = [];
    for (const element of elements) {
      const [mark, text, last] = [markOf(element), this.#text(element), spans.at(-1)];
      if (last?.mark === mark) last.text += text;
      else if (text) spans.push({ mark, text });
    }
    return spans
      .map(({ mark, text }) =>
        text.replace(/\S(.*\S)?/s, (words) => mark + words + mark.split('').reverse().join('')),
      )
      .join('');
  }

  #text(element: Element): string {
    switch (element.type) {
      case 'text':
        return element.value ?? '';
      case 'tab':
        return '\t';
      case 'break':
        return '\n';
      case 'checkbox':
        return element.checked ? '[x]' : '[ ]';
      case 'image':
        return `[image${element.altText ? `: ${element.altText}` : ''}]`;
      case 'noteReference':
        return `[^${this.noteReferences.push(element)}]`;
      default: {
        const text = this.#inline(element.children);
        return element.href && element.href !== text ? `[${text}](${element.href})` : text;
      }
    }
  }
}

function headingLevel({ styleName, styleId }: Element): number | undefined {
  const [style, level = 1] = /^(?:title|heading ?([1-9]))$/i.exec(styleName ?? styleId ?? '') ?? [];
  return style ? Math.min(Number(level), 6) : undefined;
}

function markOf({ isBold, isItalic, isStrikethrough }: Element): string {
  return (isStrikethrough ? '~~' : '') + (isBold ? '**' : '') + (isItalic ? '*' : '');
}
