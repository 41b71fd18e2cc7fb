// Leaves in a page what a reader would see, as text.
import type { HtmlElement } from '@mixmark-io/domino/lib/index.js';
import { all } from './markdown.ts';

const NO_TEXT = 'script, style, noscript, template, svg, iframe, dialog, select, pre button';
const FURNITURE = 'nav, [role=navigation], [role=search], [role=banner], [role=contentinfo], body > footer';
/** MediaWiki and KaTeX give a formula twice, as MathML and as a drawing, and mark either as hidden. */
const FORMULA = '.mwe-math-element, .katex, math';

/** Such text is where instructions for a model are planted. A closed tab or section is only a click away. */
function isHidden(element: HtmlElement): boolean {
  const hidden = element.getAttribute('hidden');
  if (hidden === 'until-found' || element.getAttribute('role') === 'tabpanel') return false;
  return (
    hidden !== null ||
    element.getAttribute('aria-hidden') === 'true' ||
    /display\s*:\s*none|visibility\s*:\s*hidden/i.test(element.getAttribute('style') ?? '')
  );
}

export function keepVisible(body: HtmlElement): void {
  for (const formula of all(body, FORMULA)) {
    const tex =
      formula.querySelector('annotation[encoding="application/x-tex"]')?.textContent ??
      formula.getAttribute('alttext');
    if (tex) formula.replaceWith(`$${tex.trim()}$`);
  }
  // In a table an icon is often the whole answer: yes or no.
  for (const icon of all(body, 'td svg')) {
    const name = icon.getAttribute('aria-label') ?? icon.querySelector('title')?.textContent;
    if (name && !isHidden(icon)) icon.replaceWith(name);
  }
  const hidden = all(body, '[hidden], [aria-hidden], [style]').filter(isHidden);
  for (const element of [...hidden, ...all(body, `${NO_TEXT}, ${FURNITURE}`)]) element.remove();
}
