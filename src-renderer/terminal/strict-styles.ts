// xterm.js styles itself with <style> elements and style attributes, which the page's content policy
// refuses. Here both become calls to the CSS object model, which it allows. The library's own
// `documentOverride` would be neater, but reaches neither its cells nor its scroll bar.
import type { Terminal } from '@xterm/xterm';

const create = document.createElement.bind(document);

HTMLSpanElement.prototype.setAttribute = function (name: string, value: string): void {
  if (name === 'style') this.style.cssText = value;
  else HTMLElement.prototype.setAttribute.call(this, name, value);
};

function elementFor(sheet: CSSStyleSheet): HTMLElement {
  return Object.defineProperty(create('template'), 'textContent', {
    set(css: string) {
      sheet.replaceSync(css);
    },
  });
}

/** Opens the terminal in `parent`, and returns the function that takes its style sheets away again. */
export function openWithStrictStyles(terminal: Terminal, parent: HTMLElement): () => void {
  const sheets: CSSStyleSheet[] = [];
  function createElement(tag: string): HTMLElement {
    if (tag !== 'style') return create(tag);
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets.push(sheet);
    return elementFor(sheet);
  }

  Object.assign(document, { createElement });
  try {
    terminal.open(parent);
  } finally {
    Reflect.deleteProperty(document, 'createElement');
  }
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
  };
}
