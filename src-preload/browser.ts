// The tabs that the model drives, one for each chat, as the user watches them.

export interface TabState {
  url: string;
  loading: boolean;
  canGoBack: boolean;
  /** Why there is no page to show. */
  failure?: string;
  /** The first thing that Sluice kept this page from doing. */
  blocked?: string;
  /** The user has clicked into the page. */
  hasKeyboard: boolean;
}

/** In the window's CSS pixels. */
export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const TAB_ACTIONS = ['back', 'reload', 'stop', 'focus', 'close'] as const;

export interface BrowserRequests {
  'browser.state': (request: { chatId: string }) => TabState | null;
  /** Lays that chat's page over the area, and hides every other. With no `shown`, hides them all. */
  'browser.place': (request: { shown?: { chatId: string; area: Area } }) => void;
  'browser.act': (request: { chatId: string; action: (typeof TAB_ACTIONS)[number] }) => void;
}
