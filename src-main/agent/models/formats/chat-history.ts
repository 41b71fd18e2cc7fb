// Serialising a long history costs more than the rest of a step, so each message is encoded only once.
import type { OpenAICompatibleChatLanguageModel } from '@ai-sdk/openai-compatible';
import type { LanguageModelV4Message } from '@ai-sdk/provider';

interface ChatMessage {
  reasoning_content?: string;
  tool_calls?: { extra_content?: object }[];
}

/** What Gemini takes in place of the signature of a call that another model made. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

const OPENING = Buffer.from('{"messages":[');
const COMMA = Buffer.from(',');

const encoded = new WeakMap<LanguageModelV4Message, Uint8Array>();

export async function encodeHistory(
  model: OpenAICompatibleChatLanguageModel,
  prompt: LanguageModelV4Message[],
): Promise<Uint8Array[]> {
  const history: Uint8Array[] = [];
  for (const message of prompt) history.push(encoded.get(message) ?? (await encode(model, message)));
  return history;
}

/** Adds `messages` to a JSON object that lacks them. */
export function withHistory(body: string, history: Uint8Array[]): Uint8Array {
  const pieces: Uint8Array[] = [OPENING];
  for (const message of history) {
    if (pieces.length > 1) pieces.push(COMMA);
    pieces.push(message);
  }
  return Buffer.concat([...pieces, Buffer.from(`],${body.slice(1)}`)]);
}

async function encode(
  model: OpenAICompatibleChatLanguageModel,
  message: LanguageModelV4Message,
): Promise<Uint8Array> {
  const { body } = await model.prepareRequest({ prompt: [message] });
  const field = reasoningField(message);
  const texts = (body.messages as ChatMessage[]).map(({ reasoning_content: reasoning, ...rest }) => {
    const [firstCall] = rest.tool_calls ?? [];
    if (firstCall && /gemini-[3-9]/.test(model.modelId)) firstCall.extra_content ??= UNSIGNED;
    return JSON.stringify(field ? { ...rest, [field]: reasoning } : rest);
  });
  const bytes = Buffer.from(texts.join(','));
  encoded.set(message, bytes);
  return bytes;
}

/** Reasoning returns in the field that it came in: some servers need that one, and refuse the other. */
function reasoningField(message: LanguageModelV4Message): string | undefined {
  if (message.role !== 'assistant') return undefined;
  const field = message.content.find(({ type }) => type === 'reasoning')?.providerOptions?.chat?.field;
  return typeof field === 'string' ? field : undefined;
}
