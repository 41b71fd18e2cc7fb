// Servers with no parser for a model's reasoning leave it at the start of the text, in a <think> block.
import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';

const OPEN = '<think>';
const CLOSE = '</think>';

export async function* splitThinking(
  parts: AsyncIterable<LanguageModelV4StreamPart>,
): AsyncGenerator<LanguageModelV4StreamPart> {
  let place: 'start' | 'inside' | 'after' | 'text' = 'start';
  /** Text that cannot be passed on until more has come, because it may be part of a tag. */
  let held = '';

  for await (const part of parts) {
    // A part opens with its first delta; passing this on would put the text ahead of the reasoning.
    if (part.type === 'text-start') continue;
    if (part.type === 'text-end' && held) {
      yield place === 'inside' ? thought(held) : { type: 'text-delta', id: part.id, delta: held };
      held = '';
    }
    if (part.type !== 'text-delta' || place === 'text') {
      yield part;
      continue;
    }

    held += part.delta;
    if (place === 'start') {
      const start = held.trimStart();
      if (start.startsWith(OPEN)) [place, held] = ['inside', start.slice(OPEN.length)];
      else if (!OPEN.startsWith(start)) place = 'text';
    }
    if (place === 'inside') {
      const end = held.indexOf(CLOSE);
      const certain = end < 0 ? startOfPartialTag(held) : end;
      yield thought(held.slice(0, certain));
      held = held.slice(certain);
      if (end >= 0) [place, held] = ['after', held.slice(CLOSE.length)];
    }
    if (place === 'after') {
      held = held.trimStart();
      if (held) place = 'text';
    }
    if (place === 'text') {
      yield { ...part, delta: held };
      held = '';
    }
  }
}

function startOfPartialTag(text: string): number {
  const start = text.lastIndexOf('<');
  return start >= 0 && CLOSE.startsWith(text.slice(start)) ? start : text.length;
}

function thought(delta: string): LanguageModelV4StreamPart {
  return { type: 'reasoning-delta', id: 'think-tag', delta };
}
