// Gathers a provider's stream into one finished reply.
import type { LanguageModelV4FinishReason, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { newId } from '#main/common/ids.ts';
import { unfinished } from './failures.ts';
import type { ModelReply, Replay, ReplyListener, ReplyPart, TextPart } from './model.ts';
import type { Service } from './service.ts';

export async function readReply(
  service: Service,
  stream: AsyncIterable<LanguageModelV4StreamPart>,
  listener: ReplyListener,
): Promise<Omit<ModelReply, 'origin'>> {
  const parts: ReplyPart[] = [];
  const open = new Map<string, TextPart>();
  let finish: Extract<LanguageModelV4StreamPart, { type: 'finish' }> | undefined;

  for await (const event of stream) {
    switch (event.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const type = event.type.startsWith('text') ? 'text' : 'reasoning';
        const key = type + event.id;
        let part = open.get(key);
        if (!part) {
          part = { type, text: '' };
          parts.push(part);
          open.set(key, part);
        }
        addReplay(part, event.providerMetadata);
        if (event.type.endsWith('end')) open.delete(key);
        if ('delta' in event && event.delta) {
          part.text += event.delta;
          listener.delta(type, event.delta);
        }
        break;
      }
      case 'tool-call': {
        const args = event.input.trim() ? event.input : '{}';
        const call: ReplyPart = { type: 'call', id: newId(), tool: event.toolName, args };
        addReplay(call, event.providerMetadata);
        parts.push(call);
        break;
      }
      case 'finish':
        finish = event;
        break;
      case 'error':
        throw event.error;
      default:
    }
  }

  if (!finish || !endedProperly(finish.finishReason)) throw unfinished(service, finish?.finishReason.raw);
  const { finishReason, usage } = finish;
  const reply: Omit<ModelReply, 'origin'> = {
    parts: parts.filter((part) => part.type === 'call' || part.text || part.replay),
    usage: { inputTokens: usage.inputTokens.total ?? 0, outputTokens: usage.outputTokens.total ?? 0 },
  };
  if (finishReason.unified === 'length' || finishReason.unified === 'content-filter') {
    reply.cutShort = finishReason.unified;
    // The call that was being written must not run, and its JSON is no guide: some servers close it.
    if (reply.parts.at(-1)?.type === 'call') reply.parts.pop();
  }
  return reply;
}

/** A signature may come with a part's start, its end, or anything between. */
function addReplay(part: ReplyPart, metadata: Replay | undefined): void {
  for (const [provider, values] of Object.entries(metadata ?? {})) {
    part.replay = { ...part.replay, [provider]: { ...part.replay?.[provider], ...values } };
  }
}

/** Among reasons that the packages do not know, "eos" is an end and "abort" is not. */
function endedProperly({ unified, raw = '' }: LanguageModelV4FinishReason): boolean {
  if (unified === 'other') return /^(eos|end|stop|tool|complete)/i.test(raw);
  return unified !== 'error' && unified !== 'interrupted';
}
