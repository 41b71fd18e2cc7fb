// A chat as it is stored, and its two readings: entries for people, messages for a model.
import type { Store } from '#main/store/store.ts';
import type { Entry, NoticeEntry, ReplyEntry, UserEntry } from '#preload/chats.ts';
import type { CallPart, Message, ReplyPart } from './models/model.ts';
import type { StoredToolset } from './toolset.ts';

export interface StoredReply {
  kind: 'reply';
  id: string;
  parts: ReplyPart[];
  /** Absent if the reply was cut off. */
  origin?: string;
  warnings?: string[];
}

/** Something that the model must know and the user already does, such as that a change was undone. */
interface Remark {
  kind: 'remark';
  id: string;
  text: string;
}

export type StoredMessage = UserEntry | NoticeEntry | StoredReply | Remark | StoredToolset;

export const callsIn = (parts: readonly ReplyPart[]): CallPart[] =>
  parts.filter((part) => part.type === 'call');

const textOf = (parts: readonly ReplyPart[], type: 'text' | 'reasoning'): string =>
  parts
    .flatMap((part) => (part.type === type ? part.text : []))
    .join(type === 'text' ? '' : '\n\n')
    .trim();

export function toReplyEntry({ id, parts, warnings }: StoredReply): ReplyEntry {
  return {
    kind: 'reply',
    id,
    text: textOf(parts, 'text'),
    reasoning: textOf(parts, 'reasoning'),
    streaming: false,
    ...(warnings && { warnings }),
  };
}

export function saveMessage(store: Store, chatId: string, message: StoredMessage): void {
  const text =
    message.kind === 'reply' ? textOf(message.parts, 'text') : message.kind === 'user' ? message.text : '';
  store.messages.save(chatId, message, text);
}

export function loadEntries(store: Store, chatId: string): Entry[] {
  const calls = store.records.summariesOf(chatId);
  return store.messages.list<StoredMessage>(chatId).flatMap((message): Entry[] => {
    if (message.kind === 'remark' || message.kind === 'toolset') return [];
    if (message.kind !== 'reply') return [message];
    const summaries = callsIn(message.parts).flatMap(({ id }) => calls.get(id) ?? []);
    return [toReplyEntry(message), ...summaries.map((call) => ({ kind: 'call' as const, ...call }))];
  });
}

/** Providers refuse a request that ends in the model's own words, as one resumed after a Stop would. */
export function promptToGoOn(messages: Message[]): void {
  const last = messages.at(-1);
  if (last?.role === 'assistant' && callsIn(last.parts).length === 0)
    messages.push({ role: 'user', text: 'Go on.' });
}

export function loadMessages(store: Store, chatId: string): Message[] {
  const records = store.records.resultsOf(chatId);
  const messages: Message[] = [];
  for (const message of store.messages.list<StoredMessage>(chatId)) {
    if (message.kind === 'user' || message.kind === 'remark')
      messages.push({ role: 'user', text: message.text });
    if (message.kind !== 'reply') continue;
    promptToGoOn(messages);
    const results = callsIn(message.parts).map(({ id }) => {
      const record = records.get(id);
      return [
        id,
        {
          output: record?.output || 'No result was recorded.',
          images: record?.images,
          failed: record?.status !== 'ok',
        },
      ];
    });
    messages.push({
      role: 'assistant',
      parts: message.parts,
      origin: message.origin,
      results: Object.fromEntries(results),
    });
  }
  return messages;
}
