// What the turn loop knows of a model. Provider formats and quirks stay behind this interface.
import type { ResultImage } from '#preload/calls.ts';

/** Whatever a provider needs back to accept a part again: signatures, item ids. Stored as JSON. */
export type Replay = Record<string, Record<string, unknown>>;

export interface TextPart {
  type: 'text' | 'reasoning';
  text: string;
  replay?: Replay;
}

export interface CallPart {
  type: 'call';
  /** Minted by Sluice, since providers repeat and omit theirs. */
  id: string;
  tool: string;
  /** As the model wrote it, which may be broken JSON. */
  args: string;
  replay?: Replay;
}

export type ReplyPart = TextPart | CallPart;

export interface CallResult {
  output: string;
  images?: ResultImage[];
  failed: boolean;
}

export interface AssistantMessage {
  role: 'assistant';
  parts: ReplyPart[];
  /** `ModelReply.origin`; absent if the reply was cut off, when only its text is of use. */
  origin?: string;
  /** By call id, one for every call. */
  results: Record<string, CallResult>;
}

/** Never changed once it has been sent, so its wire form may be kept by identity. */
export type Message = { role: 'user'; text: string } | AssistantMessage;

export interface ToolSchema {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  /** The call whose result told the model of it. */
  foundBy?: string;
}

export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolSchema[];
  /** The same throughout a chat, for providers' prompt caches. */
  cacheKey: string;
}

export interface ModelReply {
  parts: ReplyPart[];
  /** Stands for the model, system prompt and tools that produced it: replayed reasoning is bound to them. */
  origin: string;
  /** Why the provider ended the reply early, if it did. */
  cutShort?: 'length' | 'content-filter';
  /** Tools that the provider would not take, so that the request went without them. */
  leftOut?: { name: string; reason: string }[];
  usage: { inputTokens: number; outputTokens: number };
}

export interface ReplyListener {
  delta(field: 'text' | 'reasoning', text: string): void;
  /** The attempt failed and another follows. What it streamed is void. */
  retry(message: string, attempt: number, delayMs: number): void;
}

export interface Model {
  /** The most tools that one request may hold. */
  maxTools: number;
  contextWindow?: number;
  /** Rejects with the signal's reason when stopped, and otherwise with an Error fit to show the user. */
  ask(request: ModelRequest, listener: ReplyListener, signal: AbortSignal): Promise<ModelReply>;
}
