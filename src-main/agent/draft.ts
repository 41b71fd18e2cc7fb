import { newId } from '#main/common/ids.ts';
import type { ChatEvent, ReplyEntry } from '#preload/chats.ts';
import type { StoredReply } from './history.ts';
import type { ReplyListener } from './models/model.ts';

const SAVE_EVERY_MS = 500;

/** A reply while it streams. It is saved now and then, so that a crash loses little of what was on screen. */
export class Draft implements ReplyListener {
  readonly entry: ReplyEntry = { kind: 'reply', id: newId(), text: '', reasoning: '', streaming: true };
  readonly #chatId: string;
  readonly #emit: (event: ChatEvent) => void;
  readonly #save: (reply: StoredReply) => void;
  #timer: NodeJS.Timeout | undefined;
  #saved = false;

  constructor(chatId: string, emit: (event: ChatEvent) => void, save: (reply: StoredReply) => void) {
    this.#chatId = chatId;
    this.#emit = emit;
    this.#save = save;
    this.#show();
  }

  delta(field: 'text' | 'reasoning', text: string): void {
    this.entry[field] += text;
    this.#emit({ type: 'delta', chatId: this.#chatId, entryId: this.entry.id, field, text });
    this.#timer ??= setTimeout(() => {
      try {
        this.#saveSoFar();
      } catch {
        // The reply's final save will meet the same fault, and report it.
      }
    }, SAVE_EVERY_MS);
  }

  retry(message: string, attempt: number, delayMs: number): void {
    Object.assign(this.entry, { text: '', reasoning: '' });
    this.#show();
    this.#emit({ type: 'retry', chatId: this.#chatId, message, attempt, delayMs });
  }

  /** The whole reply has come, and takes the draft's place. */
  discard(): void {
    clearTimeout(this.#timer);
  }

  /** No more will come: what there is stays in the chat. */
  keep(): void {
    this.entry.streaming = false;
    this.#show();
    this.#saveSoFar();
  }

  #show(): void {
    this.#emit({ type: 'entry', chatId: this.#chatId, entry: { ...this.entry } });
  }

  #saveSoFar(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const parts = (['reasoning', 'text'] as const).flatMap((type) =>
      this.entry[type] ? { type, text: this.entry[type] } : [],
    );
    if (parts.length === 0 && !this.#saved) return;
    this.#save({ kind: 'reply', id: this.entry.id, parts });
    this.#saved = true;
  }
}
