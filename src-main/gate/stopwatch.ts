import { count } from '#main/common/words.ts';
import type { JudgedCall } from './judge.ts';

/** Counts the time that a call spends working, and bounds each stretch of it. */
export class Stopwatch {
  elapsedMs: number | undefined;
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  async time<Value>(
    { tool, policy }: JudgedCall,
    step: (signal: AbortSignal) => Value | Promise<Value>,
  ): Promise<Value> {
    const { timeout } = policy.executor;
    const deadline = new AbortController();
    const timer = tool.ownTimeout ? undefined : setTimeout(() => deadline.abort(), timeout * 1000);
    const started = performance.now();
    try {
      return await step(AbortSignal.any([this.#signal, deadline.signal]));
    } catch (error) {
      if (!deadline.signal.aborted) throw error;
      throw new Error(
        `${tool.name} was stopped after ${count(timeout, 'second')} (tools.executor.timeout). Ask for less.`,
      );
    } finally {
      clearTimeout(timer);
      this.elapsedMs = (this.elapsedMs ?? 0) + performance.now() - started;
    }
  }

  /** Leaves out time spent waiting for the user in the middle of a step. */
  async pause<Value>(waiting: Promise<Value>): Promise<Value> {
    const started = performance.now();
    try {
      return await waiting;
    } finally {
      this.elapsedMs = (this.elapsedMs ?? 0) - (performance.now() - started);
    }
  }
}
