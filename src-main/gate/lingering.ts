/** Work that goes on after its call has ended, and must be finished before the store closes. */
export class Lingering {
  readonly #closing = new AbortController();
  readonly #tasks = new Set<Promise<unknown>>();

  add(task: (closing: AbortSignal) => Promise<void>): void {
    // Its call has its result already, so there is nobody left to tell of a failure.
    const running = task(this.#closing.signal)
      .catch(() => {})
      .finally(() => this.#tasks.delete(running));
    this.#tasks.add(running);
  }

  /** `endPrograms` ends what the tasks are waiting for. */
  async close(endPrograms: () => Promise<void>): Promise<void> {
    this.#closing.abort();
    await endPrograms();
    await Promise.all(this.#tasks);
  }
}
