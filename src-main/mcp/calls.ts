// The calls under way on one server: their time limit, and the questions that the server asks meanwhile.
import type { ElicitRequestFormParams, ElicitResult, Progress } from '@modelcontextprotocol/sdk/types.js';
import { inTurns } from '#main/common/abort.ts';
import { count, firstLine } from '#main/common/words.ts';
import { Stopwatch } from '#main/gate/stopwatch.ts';
import type { RunContext } from '#main/gate/tool.ts';
import { fillForm } from './elicitation.ts';

export function describeProgress({ progress, total, message }: Progress): string {
  const amount = total
    ? `${Math.min(100, Math.round((progress / total) * 100))}%`
    : message
      ? ''
      : `${progress}`;
  return [amount, message && firstLine(message, 200)].filter(Boolean).join(' · ');
}

export class Calls {
  readonly #server: string;
  readonly #running = new Set<{ context: RunContext; ended: AbortSignal }>();
  /** One for them all: a question does not say which call waits for its answer. */
  readonly #clock = new Stopwatch(new AbortController().signal);
  readonly #takeTurn = inTurns();

  constructor(server: string) {
    this.#server = server;
  }

  async run<Value>(
    context: RunContext,
    seconds: number,
    call: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const ender = new AbortController();
    const late = `${this.#server} did not answer within ${count(seconds, 'second')} (its timeout). The call was cancelled, and may have partly run.`;
    const cancel = this.#clock.after(seconds, () => ender.abort(new Error(late)));
    const running = { context, ended: ender.signal };
    this.#running.add(running);
    try {
      return await call(AbortSignal.any([context.signal, ender.signal]));
    } finally {
      this.#running.delete(running);
      cancel();
      ender.abort();
    }
  }

  /** Asks in the chat of the latest call. With no call under way there is no chat to ask in. */
  async elicit(request: ElicitRequestFormParams, withdrawn: AbortSignal): Promise<ElicitResult> {
    const ask = async (question: string, options: string[]): Promise<string | null> => {
      for (;;) {
        const call = [...this.#running].at(-1);
        if (!call) throw new DOMException('No call is under way.', 'AbortError');
        const signal = AbortSignal.any([withdrawn, call.ended]);
        try {
          return await call.context.askUser(question, options, {
            name: `The MCP server ${this.#server}`,
            signal,
          });
        } catch (error) {
          // A call that has had its answer was not the one that waits for this.
          if (!call.ended.aborted || call.context.signal.aborted || withdrawn.aborted) throw error;
        }
      }
    };
    return this.#clock
      .pause(this.#takeTurn(() => fillForm(request, ask), withdrawn))
      .catch((): ElicitResult => ({ action: 'cancel' }));
  }
}
