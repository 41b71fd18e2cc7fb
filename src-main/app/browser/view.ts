// The page's view: stripped of all that could reach the desktop, and laid over the pane when the user looks.
import {
  WebContentsView,
  type BrowserWindow,
  type Rectangle,
  type Session,
  type WebContents,
} from 'electron';
import type { ResultImage } from '#preload/calls.ts';
import type { Journal } from './journal.ts';
import { isWeb } from './network.ts';

/** Until the pane gives it a size. */
const UNSEEN = { x: 0, y: 0, width: 1024, height: 768 };

export class View {
  readonly contents: WebContents;
  readonly #window: BrowserWindow;
  readonly #view: WebContentsView;
  #isShown = false;

  constructor(window: BrowserWindow, session: Session, journal: Journal) {
    this.#window = window;
    this.#view = new WebContentsView({
      webPreferences: {
        session,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
        disableDialogs: true,
        focusOnNavigation: false,
      },
    });
    this.contents = this.#view.webContents;
    // In this order, or the page has no size until it is first shown.
    window.contentView.addChildView(this.#view);
    this.#view.setBounds(UNSEEN);
    this.#view.setVisible(false);
    this.#confine(journal);
    this.contents.on('focus', () => this.#isShown || this.#returnKeyboard());
    this.contents.on('before-input-event', (_event, { key }) => key === 'F6' && this.#returnKeyboard());
  }

  place(bounds: Rectangle | undefined): void {
    this.#isShown = bounds !== undefined;
    if (bounds) this.#view.setBounds(bounds);
    else if (this.contents.isFocused()) this.#returnKeyboard();
    this.#view.setVisible(this.#isShown);
  }

  /** In CSS pixels. The protocol's own screenshot waits for ever on a hidden view. */
  async capture(): Promise<ResultImage> {
    const picture = (await this.contents.capturePage()).resize({ width: this.#view.getBounds().width });
    return { mediaType: 'image/jpeg', data: picture.toJPEG(85).toString('base64') };
  }

  close(): void {
    const isAlive = !this.contents.isDestroyed();
    if (!this.#window.isDestroyed()) {
      if (!isAlive || this.contents.isFocused()) this.#returnKeyboard();
      this.#window.contentView.removeChildView(this.#view);
    }
    if (isAlive) this.contents.close();
  }

  #returnKeyboard(): void {
    // Giving the focus to a window in the background would raise it.
    if (this.#window.isFocused()) this.#window.webContents.focus();
  }

  #confine(journal: Journal): void {
    const { contents } = this;
    const refuse = (url: string): void => journal.block(url, 'Only http and https addresses open here.');
    contents.setAudioMuted(true);
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
    contents.on('will-frame-navigate', (event) => {
      if (isWeb(event.url) || (!event.isMainFrame && /^(about|data|blob):/.test(event.url))) return;
      event.preventDefault();
      refuse(event.url);
    });
    contents.setWindowOpenHandler(({ url, referrer, postBody }) => {
      const boundary = postBody?.boundary ? `; boundary=${postBody.boundary}` : '';
      const form = postBody && {
        postData: postBody.data,
        extraHeaders: `content-type: ${postBody.contentType}${boundary}`,
      };
      if (isWeb(url)) contents.loadURL(url, { httpReferrer: referrer, ...form }).catch(() => {});
      else refuse(url);
      return { action: 'deny' };
    });
    contents.on('will-prevent-unload', (event) => event.preventDefault());
    // Left alone, Electron picks the first of each.
    contents.on('select-client-certificate', (event, _url, _certificates, choose) => {
      event.preventDefault();
      (choose as () => void)();
    });
    contents.on('select-bluetooth-device', (event, _devices, choose) => {
      event.preventDefault();
      choose('');
    });
  }
}
