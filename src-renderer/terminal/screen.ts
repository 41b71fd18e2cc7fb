import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal } from '@xterm/xterm';
import type { TerminalSize } from '#preload/terminal.ts';
import { shortcut, useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { openWithStrictStyles } from './strict-styles.ts';
import { currentTheme } from './theme.ts';

export const FONT = { fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace', fontSize: 12 };
const SCROLLBACK_LINES = 10_000;

/** The keys that lead out of a terminal, and so never reach its shell. */
export function wayOut({ code, ctrlKey }: Pick<KeyboardEvent, 'code' | 'ctrlKey'>): boolean {
  return code === 'F6' || (ctrlKey && code === 'Backquote');
}

type LinkListener = (event: MouseEvent, url: string) => void;

/** A link's words can differ from its address, so pointing at it shows the address. */
function linksIn(element: HTMLElement): Record<'activate' | 'hover' | 'leave', LinkListener> {
  return {
    activate(event, url) {
      const held = useApp.getState().platform === 'darwin' ? event.metaKey : event.ctrlKey;
      if (held) void attempt(request('app.openLink', { url }));
    },
    hover: (_event, url) => (element.title = `${shortcut('click')} opens ${url}`),
    leave: () => element.removeAttribute('title'),
  };
}

/** What one terminal shows. It outlives the view, so that its scrollback survives a change of tab. */
export class Screen {
  readonly element = document.createElement('div');
  readonly #id: string;
  readonly #terminal: Terminal;
  readonly #fit = new FitAddon();
  #dropStyles: (() => void) | undefined;
  /** Old output can hold questions to the terminal, whose answers would now be typed at the prompt. */
  #replaying = false;

  constructor(id: string, screenReaderMode: boolean) {
    this.#id = id;
    const links = linksIn(this.element);
    const terminal = new Terminal({
      ...FONT,
      lineHeight: 1.2,
      scrollback: SCROLLBACK_LINES,
      minimumContrastRatio: 4.5,
      theme: currentTheme(),
      screenReaderMode,
      linkHandler: links,
    });
    this.#terminal = terminal;
    terminal.loadAddon(this.#fit);
    terminal.loadAddon(new WebLinksAddon(links.activate, links));
    terminal.attachCustomKeyEventHandler((event) => !wayOut(event) && !this.#isForClipboard(event));
    terminal.onData((text) => this.#send(text, false));
    terminal.onBinary((text) => this.#send(text, true));
    terminal.onResize(() => void attempt(request('terminal.resize', { id, ...this.size })));
  }

  get size(): TerminalSize {
    return { columns: this.#terminal.cols, rows: this.#terminal.rows };
  }

  /** Returns the function that takes it off the page again. */
  showIn(parent: HTMLElement): () => void {
    parent.append(this.element);
    this.#dropStyles ??= openWithStrictStyles(this.#terminal, this.element);
    this.#fit.fit();
    const observer = new ResizeObserver(() => this.#fit.fit());
    observer.observe(parent);
    return () => {
      observer.disconnect();
      this.element.remove();
    };
  }

  write(text: string): void {
    const taken = { id: this.#id, length: text.length };
    this.#terminal.write(text, () => void attempt(request('terminal.acknowledge', taken)));
  }

  replay(text: string): void {
    this.#replaying = true;
    this.#terminal.write(text, () => (this.#replaying = false));
  }

  focus(): void {
    this.#terminal.focus();
  }

  followTheme(): void {
    this.#terminal.options.theme = currentTheme();
  }

  dispose(): void {
    this.#terminal.dispose();
    this.#dropStyles?.();
  }

  #send(text: string, binary: boolean): void {
    if (!this.#replaying) void attempt(request('terminal.write', { id: this.#id, text, binary }));
  }

  /** Pasting is left to the browser. On a Mac, so is copying: Cmd means nothing to a shell. */
  #isForClipboard(event: KeyboardEvent): boolean {
    if (!event.ctrlKey || !event.shiftKey) return false;
    const key = event.key.toLowerCase();
    if (key === 'c' && event.type === 'keydown' && this.#terminal.hasSelection())
      void attempt(request('app.copy', { text: this.#terminal.getSelection() }));
    return key === 'c' || key === 'v';
  }
}
