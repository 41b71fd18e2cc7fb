import type { BrowserWindow, Rectangle } from 'electron';
import { Emitter } from '#main/common/emitter.ts';
import type { Aftermath, Browser, Driver, Opening, Work } from '#main/gate/browser.ts';
import { isLocalHost } from '#main/net/addresses.ts';
import type { Tab } from './tab.ts';

/** Each is a process or more. */
const MAX_TABS = 4;

/** The window's browser. The code of a tab loads when the first one opens. */
export class Tabs implements Browser {
  readonly changed = new Emitter();
  readonly #window: BrowserWindow;
  /** The one that was opened longest ago comes first. */
  readonly #tabs = new Map<string, Tab>();
  #shown: { chatId: string; bounds: Rectangle } | undefined;

  constructor(window: BrowserWindow) {
    this.#window = window;
    window.on('closed', () => this.#tabs.forEach((_tab, chatId) => this.close(chatId)));
  }

  tabOf(chatId: string): Tab | undefined {
    return this.#tabs.get(chatId);
  }

  async open<Value>(
    chatId: string,
    opening: Opening,
    driver: Driver,
    work: Work<Value>,
  ): Promise<Aftermath & { value: Value }> {
    const { url } = opening;
    const { addresses } = await driver.reach(url, { resolvesItself: true });
    const local = [url.hostname, ...addresses.map(({ address }) => address)].some(isLocalHost);
    const { Tab } = await import('./tab.ts');
    driver.signal.throwIfAborted();
    if (!this.#tabs.get(chatId)?.network.traffic.suits(url, local)) this.close(chatId);

    let tab = this.#tabs.get(chatId);
    if (!tab) {
      const fresh = (tab = new Tab(this.#window, url, () => this.changed.emit()));
      // A page can close itself.
      fresh.view.contents.once('destroyed', () => this.#tabs.get(chatId) === fresh && this.close(chatId));
    }
    this.#tabs.delete(chatId);
    this.#tabs.set(chatId, tab);
    for (const oldest of [...this.#tabs.keys()].slice(0, -MAX_TABS)) this.close(oldest);
    this.place(this.#shown);
    this.changed.emit();
    return tab.open(opening, local, driver, work);
  }

  close(chatId: string): boolean {
    const tab = this.#tabs.get(chatId);
    if (!tab) return false;
    this.#tabs.delete(chatId);
    tab.close();
    this.changed.emit();
    return true;
  }

  place(shown: { chatId: string; bounds: Rectangle } | undefined): void {
    this.#shown = shown;
    for (const [chatId, { view }] of this.#tabs)
      view.place(chatId === shown?.chatId ? shown.bounds : undefined);
  }
}
