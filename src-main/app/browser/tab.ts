// One chat's page, and the calls that drive it.
import { setTimeout } from 'node:timers/promises';
import type { BrowserWindow } from 'electron';
import { inTurns, unlessAborted } from '#main/common/abort.ts';
import type {
  Aftermath,
  BrowserTab,
  Controls,
  Driver,
  Opening,
  Page,
  PageElement,
  Work,
} from '#main/gate/browser.ts';
import { UntrustedError } from '#main/gate/fence.ts';
import type { TabState } from '#preload/browser.ts';
import { attach, type Send } from './devtools.ts';
import { Elements } from './elements.ts';
import { evaluate } from './evaluate.ts';
import { click, fill, submit } from './input.ts';
import { Journal } from './journal.ts';
import { isWeb, Network } from './network.ts';
import { View } from './view.ts';

const QUIET_MS = 200;
const LOOK_EVERY_MS = 40;
const MAX_LOADING_SECONDS = 15;
const MAX_REQUESTS_SECONDS = 3;
const ABORTED = -3;
const NEXT_FRAME = 'new Promise((painted) => requestAnimationFrame(painted))';

let lastSerial = 0;

export class Tab implements BrowserTab {
  readonly network: Network;
  readonly view: View;
  readonly #journal: Journal;
  readonly #ready: Promise<unknown>;
  readonly #inTurn = inTurns();
  readonly #closed = new AbortController();
  #url: URL;
  #serial = ++lastSerial;
  #elements = new Elements();
  #failure: string | undefined;
  /** Why a navigation was refused during the present call. */
  #turnedBack: unknown;
  #wasWritten = false;

  constructor(window: BrowserWindow, url: URL, onChange: () => void) {
    this.#url = url;
    this.#journal = new Journal(onChange);
    this.network = new Network(this.#journal);
    this.view = new View(window, this.network.session, this.#journal);
    const { contents } = this.view;
    // The protocol answers only once there is a document.
    const attached = contents.loadURL('about:blank').then(() => attach(contents, this.#journal));
    this.#ready = Promise.all([this.network.ready, attached]);
    this.#ready.catch(() => {});
    this.#follow(onChange);
  }

  get page(): Page {
    const title = this.#closed.signal.aborted ? '' : this.view.contents.getTitle();
    return { url: this.#url, title, local: this.network.traffic.isPrivate(this.#url), serial: this.#serial };
  }

  get state(): TabState {
    const { contents } = this.view;
    return {
      url: this.#url.href,
      loading: contents.isLoading(),
      // The first entry is the blank page.
      canGoBack: contents.navigationHistory.getActiveIndex() > 1,
      failure: this.#failure,
      blocked: this.#journal.blocked,
      hasKeyboard: contents.isFocused(),
    };
  }

  element(ref: string): PageElement | undefined {
    return this.#elements.find(ref);
  }

  async confirm(element: PageElement, signal: AbortSignal): Promise<void> {
    await this.#elements.confirm(this.#sender(signal), element);
    signal.throwIfAborted();
  }

  open<Value>(
    opening: Opening,
    local: boolean,
    driver: Driver,
    work: Work<Value>,
  ): Promise<Aftermath & { value: Value }> {
    return this.drive(driver, async (controls) => {
      this.network.traffic.open(opening, local, driver);
      this.#elements.forgetLines();
      const { contents } = this.view;
      const { href, hash } = opening.url;
      // Loading the same address with a fragment would only scroll. How either ends is told by the events.
      if (hash && href === contents.getURL()) contents.reload();
      else contents.loadURL(href).catch(() => {});
      return work(controls);
    });
  }

  drive<Value>(driver: Driver, work: Work<Value>): Promise<Aftermath & { value: Value }> {
    const signal = AbortSignal.any([driver.signal, this.#closed.signal]);
    const { traffic } = this.network;
    return this.#inTurn(async () => {
      await unlessAborted(this.#ready, signal);
      this.#turnedBack = undefined;
      traffic.attach(driver);
      try {
        const value = await work(this.#controls({ ...driver, signal }));
        await traffic.detach();
        const mayEcho = this.#wasWritten || traffic.isSteered;
        return { value, page: this.page, events: this.#journal.take(), mayEcho };
      } finally {
        if (driver.signal.aborted) this.#interrupt();
        await unlessAborted(traffic.detach(), driver.signal);
      }
    }, signal);
  }

  close(): void {
    this.#closed.abort(new Error('The tab was closed.'));
    this.view.close();
    this.network.close();
  }

  #sender(signal: AbortSignal): Send {
    return async (method, params) => {
      signal.throwIfAborted();
      this.#closed.signal.throwIfAborted();
      if (this.#failure)
        throw new UntrustedError('The page could not be shown.', this.#url.href, this.#failure);
      return unlessAborted(this.view.contents.debugger.sendCommand(method, params), signal);
    };
  }

  #controls(driver: Driver): Controls {
    const send = this.#sender(driver.signal);
    const began = performance.now();
    const locate = (element: PageElement): ReturnType<Elements['confirm']> =>
      this.#elements.confirm(send, element);
    return {
      snapshot: () => this.#elements.snapshot(send),
      click: async (element) => click(send, await locate(element)),
      submit: async (element) => submit(send, await locate(element)),
      fill: async (element, value) => {
        this.#wasWritten = true;
        await fill(send, await locate(element), value);
      },
      evaluate: (script, maxChars) => {
        this.network.traffic.script(this.#url);
        return evaluate(send, script, maxChars);
      },
      screenshot: async () => {
        await send('Runtime.evaluate', { expression: NEXT_FRAME, awaitPromise: true });
        return unlessAborted(this.view.capture(), driver.signal);
      },
      settle: () => this.#settle(driver, began),
    };
  }

  async #settle({ signal, after }: Driver, since: number): Promise<void> {
    const { contents } = this.view;
    const waitWhile = async (isBusy: () => boolean, seconds: number): Promise<void> => {
      let isLate = false;
      const cancel = after(seconds, () => (isLate = true));
      try {
        const goesOn = (): boolean => !isLate && isBusy();
        while (goesOn()) await unlessAborted(setTimeout(LOOK_EVERY_MS), signal);
      } finally {
        cancel();
      }
    };
    const isLoading = (): boolean => contents.isLoadingMainFrame();
    await unlessAborted(setTimeout(QUIET_MS), signal);
    await waitWhile(isLoading, MAX_LOADING_SECONDS);
    await waitWhile(() => isLoading() || this.network.quietMs(since) < QUIET_MS, MAX_REQUESTS_SECONDS);
    if (this.#turnedBack) throw this.#turnedBack;
    if (contents.isWaitingForResponse()) {
      contents.stop();
      throw new Error(`The server did not answer within ${MAX_LOADING_SECONDS} seconds.`);
    }
    if (isLoading()) this.#journal.add('The page is still loading.');
    if (isWeb(contents.getURL()) || this.#failure) return;
    throw new UntrustedError('That address gave no page.', this.#url.href, this.#journal.take().join('\n'));
  }

  /** Ends the loading and any script that is running. */
  #interrupt(): void {
    if (this.#closed.signal.aborted) return;
    const { contents } = this.view;
    contents.stop();
    contents.debugger.sendCommand('Runtime.terminateExecution').catch(() => {});
    // With no script running, the next one would be ended instead.
    contents.debugger.sendCommand('Runtime.evaluate', { expression: '0' }).catch(() => {});
  }

  #follow(onChange: () => void): void {
    const { contents } = this.view;
    const arrive = (url: string, failure?: string): void => {
      if (isWeb(url)) this.#url = new URL(url);
      this.#serial = ++lastSerial;
      this.#elements = new Elements();
      this.#failure = failure;
      onChange();
    };
    this.network.onTurnedBack = (error) => {
      if (this.#closed.signal.aborted) return;
      this.#turnedBack = error;
      // Stopping keeps the present page, where cancelling alone would show an error in its place.
      contents.stop();
    };
    contents.on('did-start-navigation', ({ isMainFrame, isSameDocument }) => {
      if (isMainFrame && !isSameDocument) this.#journal.blocked = undefined;
    });
    contents.on('did-navigate', (_event, url) => arrive(url));
    contents.on('did-navigate-in-page', (_event, url, isMainFrame) => {
      if (isMainFrame && isWeb(url)) this.#url = new URL(url);
      onChange();
    });
    contents.on('did-fail-load', (_event, code, description, url, isMainFrame) => {
      if (isMainFrame && code !== ABORTED) arrive(url, this.network.causeOf(url, description));
    });
    contents.on('render-process-gone', (_event, { reason }) => arrive('', `Its process ended (${reason}).`));
    contents.on('console-message', ({ level, message, sourceId, lineNumber }) => {
      if (level === 'error')
        this.#journal.add(`Console error: ${message}${sourceId ? ` (${sourceId}:${lineNumber})` : ''}`);
    });
    contents.on('did-start-loading', onChange).on('did-stop-loading', onChange);
    contents.on('focus', onChange).on('blur', onChange);
  }
}
