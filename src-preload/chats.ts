import type { CallSummary } from './calls.ts';
import type { Mode } from './policy.ts';

export interface Usage {
  /** Totals over the chat. */
  inputTokens: number;
  outputTokens: number;
  /** The size of the latest request and its reply. */
  contextTokens: number;
}

export interface ChatSummary {
  id: string;
  title: string;
  workspace: string;
  mode: Mode;
  updatedAt: number;
  /** A turn is under way in this process. */
  running: boolean;
  usage: Usage;
  /** It holds content that someone other than the user may have written. */
  untrusted: boolean;
  /** In search results: the text around the match. */
  snippet?: string;
}

export interface UserEntry {
  kind: 'user';
  id: string;
  text: string;
}

/** One reply of the model. Both texts are empty while it is awaited, and if it held only calls. */
export interface ReplyEntry {
  kind: 'reply';
  id: string;
  text: string;
  reasoning: string;
  streaming: boolean;
  /** Sluice's own words about the request, such as a tool that the provider would not take. */
  warnings?: string[];
}

export interface CallEntry extends CallSummary {
  kind: 'call';
}

/** Why a turn ended early. As a chat's last entry, it can be resumed from. */
export interface NoticeEntry {
  kind: 'notice';
  id: string;
  cause: 'error' | 'stopped' | 'interrupted';
  text: string;
}

export type Entry = UserEntry | ReplyEntry | CallEntry | NoticeEntry;

export type ChatEvent =
  | { type: 'chat'; chat: ChatSummary }
  | { type: 'chat-deleted'; chatId: string }
  /** Replaces the entry with this id, or else goes at the end. */
  | { type: 'entry'; chatId: string; entry: Entry }
  | { type: 'delta'; chatId: string; entryId: string; field: 'text' | 'reasoning'; text: string }
  /** The request failed and is about to be sent again. Holds until the chat's next event. */
  | { type: 'retry'; chatId: string; message: string; attempt: number; delayMs: number };
