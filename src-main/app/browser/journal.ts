import { messageOf } from '#main/common/errors.ts';
import { count, shorten } from '#main/common/words.ts';
import { UntrustedError } from '#main/gate/fence.ts';

const MAX_EVENTS = 20;
const MAX_CHARS = 600;

/** What went wrong in a page, kept for the next result. */
export class Journal {
  /** For the user: the first thing that was blocked since the page began to load. */
  blocked: string | undefined;
  readonly #onBlock: () => void;
  readonly #events = new Set<string>();
  #dropped = 0;

  constructor(onBlock: () => void) {
    this.#onBlock = onBlock;
  }

  add(event: string): void {
    const line = shorten(event, MAX_CHARS).replace(/\s+/g, ' ');
    if (this.#events.size < MAX_EVENTS) this.#events.add(line);
    else if (!this.#events.has(line)) this.#dropped++;
  }

  block(what: string, why: unknown): void {
    const reason =
      why instanceof UntrustedError ? why.outcome.reason?.slice(why.message.length + 1) : messageOf(why);
    const event = `Blocked ${shorten(what, 200)}: ${reason}`;
    this.add(event);
    // A page that keeps trying must not keep the window busy.
    if (this.blocked) return;
    this.blocked = event;
    this.#onBlock();
  }

  take(): string[] {
    const events = [...this.#events, ...(this.#dropped > 0 ? [`and ${count(this.#dropped, 'other')}`] : [])];
    this.#events.clear();
    this.#dropped = 0;
    return events;
  }
}
