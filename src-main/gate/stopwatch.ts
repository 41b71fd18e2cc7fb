import { count } from '#main/common/words.ts';
import type { JudgedCall } from './judge.ts';

/** Counts the time that a call spends working, which leaves out time spent waiting for the user. */
export class Stopwatch {
  elapsedMs: number | undefined;
  readonly #signal: AbortSignal;
  #waits = 0;
  #waitingSince = 0;
  #waitedMs = 0;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  /** Bounds the step by `tools.executor.timeout`, unless the tool has a timeout of its own. */
  async time<Value>(
    { tool, policy }: JudgedCall,
    step: (signal: AbortSignal) => Value | Promise<Value>,
  ): Promise<Value> {
    const { timeout } = policy.executor;
    const deadline = new AbortController();
    const cancel = tool.ownTimeout ? undefined : this.after(timeout, () => deadline.abort());
    const started = this.#now();
    try {
      return await step(AbortSignal.any([this.#signal, deadline.signal]));
    } catch (error) {
      if (!deadline.signal.aborted) throw error;
      throw new Error(
        `${tool.name} was stopped after ${count(timeout, 'second')} (tools.executor.timeout). Ask for less.`,
      );
    } finally {
      cancel?.();
      this.elapsedMs = (this.elapsedMs ?? 0) + this.#now() - started;
    }
  }

  /** Calls `expire` after that much working time. Returns the function that cancels it. */
  after(seconds: number, expire: () => void): () => void {
    const due = this.#now() + seconds * 1000;
    const check = (): void => {
      const left = due - this.#now();
      if (left > 0) timer = setTimeout(check, Math.max(left, 50));
      else expire();
    };
    let timer = setTimeout(check, seconds * 1000);
    return () => clearTimeout(timer);
  }

  async pause<Value>(waiting: Promise<Value>): Promise<Value> {
    if (this.#waits++ === 0) this.#waitingSince = performance.now();
    try {
      return await waiting;
    } finally {
      if (--this.#waits === 0) this.#waitedMs += performance.now() - this.#waitingSince;
    }
  }

  #now(): number {
    return (this.#waits > 0 ? this.#waitingSince : performance.now()) - this.#waitedMs;
  }
}
