import type { AppEvent } from '#preload/bridge.ts';

/** Two frames: too short to see, and long enough to hold all that a quick call goes through. */
const HOLD_MS = 33;

/**
 * Sends events to the page in order, in batches. A quick call's passing states never travel, and the page
 * does not compete with a step for the processor.
 */
export class Outbox {
  readonly #deliver: (event: AppEvent) => void;
  readonly #held: AppEvent[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(deliver: (event: AppEvent) => void) {
    this.#deliver = deliver;
  }

  send(event: AppEvent): void {
    const last = this.#held.at(-1);
    const supersedes = event.type === 'entry' && last?.type === 'entry' && last.entry.id === event.entry.id;
    if (supersedes) this.#held.pop();
    this.#held.push(event);
    // The user is waiting for the others: a prompt, a key's echo in a terminal.
    if (['entry', 'delta', 'chat', 'revised', 'files'].includes(event.type))
      this.#timer ??= setTimeout(() => this.flush(), HOLD_MS);
    else this.flush();
  }

  /** Call before answering a request, so that no older event arrives after the answer. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const event of this.#held.splice(0)) this.#deliver(event);
  }
}
