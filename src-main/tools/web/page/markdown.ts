// HTML to Markdown for a model: absolute links, tables and code, and no escapes.
import type { HtmlElement } from '@mixmark-io/domino/lib/index.js';
import Turndown from 'turndown';
import { tableRow, tableRule } from '#main/tools/documents/table.ts';

const MAX_SPAN = 50;
const MAX_COLUMNS = 100;

export const all = (root: HtmlElement, selector: string): HtmlElement[] =>
  Array.from(root.querySelectorAll(selector));

const block = (text: string): string => `\n\n${text}\n\n`;

function link(content: string, anchor: HtmlElement, base: string): string {
  const href = anchor.getAttribute('href') ?? '#';
  const url = URL.parse(href, base);
  const text = content.trim().replace(/\s*\n\s*/g, ' ');
  // A heading's own link is a lone sign, and other links within the page lead to nothing new.
  if (href.startsWith('#')) return /^[#¶§]$/.test(text) ? '' : content;
  if (!text || !url || !/^(https?|mailto):$/.test(url.protocol)) return content;
  return `[${text.replace(/^#+ /, '')}](${url.href})`;
}

/** Some highlighters give each line a block and no line break, or put two versions of a sample side by side. */
function codeIn(pre: HtmlElement): string {
  const pieces: string[] = [];
  function visit(node: HtmlElement): void {
    const { nodeName, nextSibling: next } = node;
    if (nodeName === '#text' && node.textContent) pieces.push(node.textContent);
    for (let child = node.firstChild; child; child = child.nextSibling) visit(child);
    const breakFollows = next?.nodeName === '#text' && next.textContent.startsWith('\n');
    const endsLine = nodeName === 'DIV' && !pieces.at(-1)?.endsWith('\n') && !breakFollows;
    if (nodeName === 'BR' || endsLine) pieces.push('\n');
    if (nodeName === 'CODE' && next?.nodeName === 'CODE') pieces.push('\n\n');
  }
  visit(pre);
  return pieces.join('').replace(/\n$/, '');
}

function code(pre: HtmlElement): string {
  const classes = [pre.querySelector('code'), pre, pre.parentElement].map((element) => element?.className);
  const language = /\b(?:language|lang|highlight-source)-([\w+#]+)/.exec(classes.join(' '))?.[1] ?? '';
  const text = codeIn(pre);
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return block(`${fence}${language}\n${text}\n${fence}`);
}

function rowsOf(table: HtmlElement): HtmlElement[][] {
  return Array.from(table.children)
    .flatMap((section) => Array.from(section.children))
    .filter(({ nodeName }) => nodeName === 'TR')
    .map((row) => Array.from(row.children));
}

/** A cell that spans rows is repeated in each, so that every row can be read alone. */
function gridOf(rows: HtmlElement[][], textOf: (cell: HtmlElement) => string): string[][] {
  const grid = rows.map((): string[] => []);
  const span = (cell: HtmlElement, name: string): number =>
    Math.min(Math.max(Number(cell.getAttribute(name)) || 1, 1), MAX_SPAN);
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const spans = (name: string): number => (left < MAX_COLUMNS ? span(cell, name) : 1);
      for (const line of grid.slice(top, top + spans('rowspan')))
        for (let step = 0; step < spans('colspan'); step++)
          line[left + step] = step === 0 ? textOf(cell) : '';
    }
  }
  const width = grid.reduce((most, line) => Math.max(most, line.length), 0);
  return grid
    .filter(({ length }) => length > 0)
    .map((line) => Array.from({ length: width }, (_, column) => line[column] ?? ''));
}

export function toMarkdown(root: HtmlElement, base: string): string {
  const writer = new Turndown({ headingStyle: 'atx', bulletListMarker: '-', emDelimiter: '*', hr: '---' });
  writer.escape = (text) => text;
  const written = new WeakMap<HtmlElement, string>();
  const rule = (filter: string[], replacement: (content: string, element: HtmlElement) => string): void =>
    void writer.addRule(filter.join(), {
      filter: ({ nodeName }: HtmlElement) => filter.includes(nodeName.toLowerCase()),
      replacement,
    });

  rule(['a'], (content, anchor) => link(content, anchor, base));
  rule(['img'], (_content, image) => image.getAttribute('alt')?.trim() ?? '');
  rule(['pre'], (_content, pre) => code(pre));
  rule(['del', 's'], (content) => `~~${content}~~`);
  rule(['sup'], (content) => (/^[\d−+-]+$/.test(content) ? `^${content}` : content));
  rule(['td', 'th', 'caption'], (content, cell) => {
    written.set(cell, content.trim().replace(/\n{2,}/g, '\n'));
    return block(content);
  });
  rule(['table'], (content, table) => {
    const rows = rowsOf(table);
    const isLayout =
      rows.every(({ length }) => length < 2) ||
      rows.some(({ length }) => length > MAX_COLUMNS) ||
      table.querySelector('table, pre, h1, h2');
    if (isLayout) return block(content);
    const [head = [], ...body] = gridOf(rows, (cell) => written.get(cell) ?? '');
    const caption = table.querySelector('caption');
    const lines = [tableRow(head), tableRule(head.length), ...body.map(tableRow)];
    return block([caption && written.get(caption), lines.join('\n')].filter(Boolean).join('\n\n'));
  });
  return writer.turndown(root);
}
