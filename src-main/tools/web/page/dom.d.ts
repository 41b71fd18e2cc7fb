// The package's own types need the browser's, which the main process must not see. These are the parts in use.
declare module '@mixmark-io/domino/lib/index.js' {
  export interface HtmlElement {
    nodeName: string;
    textContent: string;
    className: string;
    outerHTML: string;
    parentElement: HtmlElement | null;
    firstChild: HtmlElement | null;
    nextSibling: HtmlElement | null;
    children: ArrayLike<HtmlElement>;
    getAttribute(name: string): string | null;
    querySelector(selector: string): HtmlElement | undefined;
    querySelectorAll(selector: string): ArrayLike<HtmlElement>;
    replaceWith(text: string): void;
    remove(): void;
  }

  export interface HtmlDocument extends HtmlElement {
    title: string;
    body: HtmlElement | null;
  }

  const domino: {
    createDocument(html: string, force: true): HtmlDocument;
    createIncrementalHTMLParser(): {
      end(html: string): void;
      /** True if it paused with more to do. */
      process(shouldPause: () => boolean): boolean;
      document(): HtmlDocument;
    };
  };
  export default domino;
}
