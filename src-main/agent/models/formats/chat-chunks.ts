// Mends the chunks of servers that stray from Chat Completions further than the package tolerates.
import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { createParser } from 'eventsource-parser';

interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
}

interface Chunk {
  error?: unknown;
  choices?: {
    finish_reason?: string | null;
    delta?: { reasoning?: string; reasoning_content?: string; tool_calls?: CallDelta[] };
  }[];
}

/** One for each reply. */
export class ChunkRepair {
  /** Each call so far, as the server labelled it. Its place here is its true index. */
  readonly #calls: Pick<CallDelta, 'index' | 'id'>[] = [];
  #reasoningField?: 'reasoning' | 'reasoning_content';

  async *stream(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    const decoder = new TextDecoder();
    const events: string[] = [];
    const parser = createParser({
      onEvent: ({ data }) => {
        if (data && data !== '[DONE]') events.push(`data: ${this.#mend(data)}\n\n`);
      },
    });
    for await (const bytes of body) {
      parser.feed(decoder.decode(bytes, { stream: true }));
      if (events.length > 0) yield Buffer.from(events.splice(0).join(''));
    }
  }

  /** Notes on each piece of reasoning which field it came in. */
  async *labelReasoning(
    parts: AsyncIterable<LanguageModelV4StreamPart>,
  ): AsyncGenerator<LanguageModelV4StreamPart> {
    for await (const part of parts) {
      const field = part.type === 'reasoning-start' && this.#reasoningField;
      yield field ? { ...part, providerMetadata: { chat: { field } } } : part;
    }
  }

  #mend(data: string): string {
    const chunk = JSON.parse(data) as Chunk;
    // Beside `choices`, the package would overlook it.
    if (chunk.error) throw chunk.error;
    for (const choice of (chunk.choices ??= [])) {
      const { delta = {} } = choice;
      choice.finish_reason ||= null;
      if (delta?.reasoning_content) this.#reasoningField = 'reasoning_content';
      else if (delta?.reasoning) {
        this.#reasoningField = 'reasoning';
        delete delta.reasoning_content;
      }
      for (const call of delta?.tool_calls ?? []) {
        call.index = this.#indexOf(call);
        const called = (call.function ??= {});
        const args = called.arguments ?? '';
        called.arguments = typeof args === 'string' ? args : JSON.stringify(args);
      }
    }
    return JSON.stringify(chunk);
  }

  /** Servers omit the index or give every call 0, so a name with a new id starts a new call. */
  #indexOf({ index, id, function: called }: CallDelta): number {
    const indexed = typeof index === 'number';
    const inPlace = (call: CallDelta): boolean => !indexed || call.index === index;
    let known = id ? this.#calls.findLastIndex((call) => inPlace(call) && call.id === id) : -1;
    const continues = !called?.name || (indexed && !id);
    if (known < 0 && continues) known = this.#calls.findLastIndex(inPlace);
    return known < 0 ? this.#calls.push({ index, id }) - 1 : known;
  }
}
