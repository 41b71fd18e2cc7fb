// Finds the main content of a page.
import domino, { type HtmlDocument, type HtmlElement } from '@mixmark-io/domino/lib/index.js';
import { firstLine } from '#main/common/words.ts';
import { all, toMarkdown } from './markdown.ts';
import { keepVisible } from './visible.ts';

/** Tags and runs of text. Far more than any page that was written to be read. */
const MAX_TOKENS = 120_000;
/** Unclosed tags make each one dearer to parse than the last. */
const MAX_PARSE_MS = 2000;
/** Turndown reads an element's text again at each level above it. */
const MAX_DEPTH = 150;
/** Readability goes over the tree many times. */
const MAX_SCORED_ELEMENTS = 5000;

const lengthOf = (element: HtmlElement): number => element.textContent.replace(/\s+/g, '').length;

function parse(html: string): { document: HtmlDocument; isCut: boolean } {
  const parser = domino.createIncrementalHTMLParser();
  const deadline = performance.now() + MAX_PARSE_MS;
  let steps = 0;
  parser.end(html);
  const isCut = parser.process(() => ++steps > MAX_TOKENS || performance.now() > deadline);
  return { document: parser.document(), isCut };
}

/** The bare text of a tree that is too deep to convert, and otherwise undefined. */
function textIfTooDeep(root: HtmlElement): string | undefined {
  const pieces: string[] = [];
  const waiting: [node: HtmlElement, depth: number][] = [[root, 0]];
  let deepest = 0;
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, depth] = next;
    deepest = Math.max(deepest, depth);
    if (node.nodeName === '#text') pieces.push(node.textContent);
    if (node.nextSibling) waiting.push([node.nextSibling, depth]);
    if (node.firstChild && !['SCRIPT', 'STYLE'].includes(node.nodeName))
      waiting.push([node.firstChild, depth + 1]);
  }
  return deepest > MAX_DEPTH ? pieces.join(' ').replace(/\s+/g, ' ').trim() : undefined;
}

/** Readability needs a newer DOM than turndown's, and that one needs markup that is well-formed already. */
async function guessContent(body: HtmlElement): Promise<HtmlElement | null> {
  const [{ Readability }, { parseHTML }] = await Promise.all([
    import('@mozilla/readability'),
    import('linkedom'),
  ]);
  const { document } = parseHTML(`<html><head></head>${body.outerHTML}</html>`);
  const article = new Readability(document, { keepClasses: true }).parse();
  return domino.createDocument(article?.content ?? '', true).body;
}

/** A page that marks its content is believed. A guess is taken unless it loses code, a table or most of the text. */
async function mainContent(body: HtmlElement): Promise<HtmlElement> {
  const marked = body.querySelector('main, [role=main]');
  if (marked && lengthOf(marked) > 0) return marked;
  const guess = all(body, '*').length <= MAX_SCORED_ELEMENTS && (await guessContent(body));
  if (!guess) return body;
  const keeps = (selector: string): boolean => all(guess, selector).length >= all(body, selector).length;
  return keeps('pre') && keeps('th') && lengthOf(guess) > lengthOf(body) / 4 ? guess : body;
}

/** Static sites cannot redirect, so they leave a page that sends the browser on. */
function forwardingOf(document: HtmlDocument, base: string): string | undefined {
  const refresh = all(document, 'meta[http-equiv]').find(
    (meta) => meta.getAttribute('http-equiv')?.toLowerCase() === 'refresh',
  );
  const target = /url\s*=\s*['"]?([^'"]+)/i.exec(refresh?.getAttribute('content') ?? '')?.[1];
  const url = target && URL.parse(target, base);
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}

export async function fromHtml(
  html: string,
  url: string,
): Promise<{ title: string; markdown: string; isCut: boolean }> {
  const { document, isCut } = parse(html);
  const { body } = document;
  const bareText = body ? textIfTooDeep(body) : '';
  if (!body || bareText !== undefined) return { title: '', markdown: bareText ?? '', isCut };

  const title = firstLine(document.title, 200);
  const base = URL.parse(document.querySelector('base[href]')?.getAttribute('href') ?? '', url)?.href ?? url;
  keepVisible(body);
  const onward = forwardingOf(document, base);
  const content = toMarkdown(await mainContent(body), base);
  const heading = title && !/^# /m.test(content.slice(0, 1000)) ? `# ${title}\n\n` : '';
  return { title, markdown: `${heading}${content}${onward ? `\n\nMoved to ${onward}` : ''}`.trim(), isCut };
}
