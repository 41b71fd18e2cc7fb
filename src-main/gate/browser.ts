// The built-in browser as tools see it. The window provides it, so the command line has none.
import type { ResultImage } from '#preload/calls.ts';
import type { RunContext } from './tool.ts';

/** What a tab needs of the call that drives it. */
export type Driver = Pick<RunContext, 'signal' | 'after' | 'reach' | 'rulingOn'>;

export interface Page {
  url: URL;
  title: string;
  /** It is on this machine or a private network, which the user has allowed. */
  local: boolean;
  /** Differs for each document that a tab loads. */
  serial: number;
}

export interface Opening {
  url: URL;
  /** The model made it up. */
  invented: boolean;
}

export interface PageElement {
  ref: string;
  /** As a snapshot gives it: `button "Sign up"`. */
  label: string;
  /** Its value can be any text, and not just one of the page's own choices. */
  takesText: boolean;
}

/** What a call leaves behind. Every string is the page's. */
export interface Aftermath {
  page: Page;
  /** Console errors, failed and blocked requests and dialogs, since the last call. */
  events: string[];
  /** The model may have put words of its own into the page. */
  mayEcho: boolean;
}

export interface Outline {
  lines: string[];
  /** The lines of the same document's snapshot before this one. */
  previous?: string[];
}

/** The steps that a call can take while it drives a tab. */
export interface Controls {
  snapshot(): Promise<Outline>;
  click(element: PageElement): Promise<void>;
  fill(element: PageElement, value: string): Promise<void>;
  submit(element: PageElement): Promise<void>;
  screenshot(): Promise<ResultImage>;
  evaluate(script: string, maxChars: number): Promise<{ text: string; length: number; threw: boolean }>;
  /** Waits, within bounds, for the loading and the requests that the last step set off. */
  settle(): Promise<void>;
}

export type Work<Value> = (controls: Controls) => Promise<Value>;

export interface BrowserTab {
  readonly page: Page;
  /** Undefined unless a snapshot of the present document gave this reference. */
  element(ref: string): PageElement | undefined;
  /** Throws unless the element is still there under the same label. */
  confirm(element: PageElement, signal: AbortSignal): Promise<void>;
  /** One call at a time. Meanwhile the page's questions go to this call. */
  drive<Value>(driver: Driver, work: Work<Value>): Promise<Aftermath & { value: Value }>;
}

/** Each chat has at most one tab. */
export interface Browser {
  tabOf(chatId: string): BrowserTab | undefined;
  /** Starts loading a URL that the call has planned, and drives the tab from there. */
  open<Value>(
    chatId: string,
    opening: Opening,
    driver: Driver,
    work: Work<Value>,
  ): Promise<Aftermath & { value: Value }>;
  /** False if there was none. */
  close(chatId: string): boolean;
}
