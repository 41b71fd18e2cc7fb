// Turns a chat's history into a prompt that any provider accepts, whichever models wrote it.
import { hash } from 'node:crypto';
import type { LanguageModelV4Message, SharedV4ProviderOptions } from '@ai-sdk/provider';
import type { AssistantMessage, CallPart, Message, ModelRequest, ReplyPart } from './model.ts';

/** How much of a reply goes back: its words and calls; their signatures too; its reasoning too. */
type Fidelity = 'plain' | 'signed' | 'whole';

type AssistantContent = Extract<LanguageModelV4Message, { role: 'assistant' }>['content'];

/** Converted messages keep their identity, so that a wire format can cache by it in turn. */
const converted = new WeakMap<Message, { key: string; messages: LanguageModelV4Message[] }>();

export function fingerprint(...values: unknown[]): string {
  return hash('sha256', JSON.stringify(values), 'base64url').slice(0, 12);
}

export function originOf(model: string, { system, tools }: ModelRequest): string {
  return `${model}.${fingerprint(system, tools)}`;
}

/**
 * `model` is the fingerprint of the model that is asked. With `boundTo`, an origin, reasoning goes back only
 * for the last unbroken run of replies from that origin: the others saw a different start of the prompt.
 */
export function toPrompt(request: ModelRequest, model: string, boundTo?: string): LanguageModelV4Message[] {
  const { system, messages } = request;
  const lastStale = boundTo
    ? messages.findLastIndex((m) => m.role === 'assistant' && m.origin && m.origin !== boundTo)
    : -1;
  const prompt: LanguageModelV4Message[] = system ? [{ role: 'system', content: system }] : [];
  messages.forEach((message, index) => {
    const own = message.role === 'assistant' && message.origin?.startsWith(model);
    const fidelity = !own ? 'plain' : index > lastStale ? 'whole' : 'signed';
    for (const next of convertOnce(message, model, fidelity)) append(prompt, next);
  });
  return prompt;
}

/** Joins a user message to one before it, since many chat templates insist that the roles alternate. */
function append(prompt: LanguageModelV4Message[], next: LanguageModelV4Message): void {
  const last = prompt.at(-1);
  if (last?.role === 'user' && next.role === 'user') {
    const texts = [...last.content, ...next.content].filter((part) => part.type === 'text');
    prompt[prompt.length - 1] = userMessage(texts.map(({ text }) => text).join('\n\n'));
  } else {
    prompt.push(next);
  }
}

function convertOnce(message: Message, model: string, fidelity: Fidelity): LanguageModelV4Message[] {
  const key = model + fidelity;
  const known = converted.get(message);
  if (known?.key === key) return known.messages;
  const messages = message.role === 'user' ? [userMessage(message.text)] : replyMessages(message, fidelity);
  converted.set(message, { key, messages });
  return messages;
}

function userMessage(text: string): LanguageModelV4Message {
  return { role: 'user', content: [{ type: 'text', text }] };
}

function replyMessages({ parts, results }: AssistantMessage, fidelity: Fidelity): LanguageModelV4Message[] {
  const calls = parts.filter((part) => part.type === 'call');
  // Providers refuse a message that says nothing, and reasoning alone is nothing.
  if (calls.length === 0 && !parts.some((part) => part.type === 'text' && part.text.trim())) return [];

  const content = parts.flatMap((part) => toContent(part, fidelity));
  const answers = calls.map(({ id, tool }) => {
    const { output, failed } = results[id] ?? { output: 'The call was interrupted.', failed: true };
    const value = output || '(no output)';
    return {
      type: 'tool-result' as const,
      toolCallId: id,
      toolName: portableName(tool),
      output: failed ? { type: 'error-text' as const, value } : { type: 'text' as const, value },
    };
  });
  const reply: LanguageModelV4Message = { role: 'assistant', content };
  return answers.length > 0 ? [reply, { role: 'tool', content: answers }] : [reply];
}

function toContent(part: ReplyPart, fidelity: Fidelity): AssistantContent {
  const providerOptions = fidelity === 'plain' ? undefined : (part.replay as SharedV4ProviderOptions);
  if (part.type === 'call') {
    const call = { toolCallId: part.id, toolName: portableName(part.tool), input: argumentsOf(part) };
    return [{ type: 'tool-call', ...call, providerOptions }];
  }
  const wanted = part.type === 'reasoning' ? fidelity === 'whole' : part.text.trim() || providerOptions;
  return wanted ? [{ type: part.type, text: part.text, providerOptions }] : [];
}

/** A model can invent a name that the provider would refuse to be sent back. */
function portableName(tool: string): string {
  return tool.replace(/[^\w-]/g, '_').slice(0, 64);
}

/** Broken JSON in the history would fail every later request. The call's result says what was wrong. */
function argumentsOf({ args }: CallPart): object {
  try {
    const value: unknown = JSON.parse(args);
    return typeof value === 'object' && value && !Array.isArray(value) ? value : {};
  } catch {
    return {};
  }
}
