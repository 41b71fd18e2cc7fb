// Turns a chat's history into a prompt that any provider accepts, whichever models wrote it.
import { hash } from 'node:crypto';
import type {
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4ToolResultOutput,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import { argumentAlias, toolAlias } from '#main/gate/aliases.ts';
import { isOutsideName } from '#main/gate/outside.ts';
import type { ResultImage } from '#preload/calls.ts';
import type { Withheld } from './images.ts';
import type { AssistantMessage, CallPart, CallResult, Message, ModelRequest, ReplyPart } from './model.ts';

/** How much of a reply goes back: its words and calls; their signatures too; its reasoning too. */
type Fidelity = 'plain' | 'signed' | 'whole';

type AssistantContent = Extract<LanguageModelV4Message, { role: 'assistant' }>['content'];

type UserContent = Extract<LanguageModelV4Message, { role: 'user' }>['content'];

interface Recipient {
  /** The fingerprint of the model that is asked. */
  model: string;
  /**
   * An origin. Reasoning goes back only for the last unbroken run of replies from it: the others saw a
   * different start of the prompt.
   */
  boundTo?: string;
  withheld: Withheld;
  imagesApart?: boolean;
}

/** Converted messages keep their identity, so that a wire format can cache by it in turn. */
const converted = new WeakMap<Message, { key: string; messages: LanguageModelV4Message[] }>();

export function fingerprint(...values: unknown[]): string {
  return hash('sha256', JSON.stringify(values), 'base64url').slice(0, 12);
}

/** A deferred tool enters the prompt where it was found, so it extends the origin and earlier replies still fit. */
export function originOf(model: string, { system, tools }: ModelRequest, withheld: Withheld): string {
  const { atStart = [], deferred = [] } = Object.groupBy(tools, ({ foundBy }) =>
    foundBy ? 'deferred' : 'atStart',
  );
  const start = fingerprint(system, atStart, ...[...withheld.keys()].sort());
  return [model, start, ...deferred.map((tool) => fingerprint(tool))].join('.');
}

export function toPrompt(request: ModelRequest, recipient: Recipient): LanguageModelV4Message[] {
  const { model, boundTo } = recipient;
  const { system, messages } = request;
  const lastStale = boundTo
    ? messages.findLastIndex((m) => m.role === 'assistant' && m.origin && !boundTo.startsWith(m.origin))
    : -1;
  const prompt: LanguageModelV4Message[] = system ? [{ role: 'system', content: system }] : [];
  messages.forEach((message, index) => {
    const own = message.role === 'assistant' && message.origin?.startsWith(model);
    const fidelity = !own ? 'plain' : index > lastStale ? 'whole' : 'signed';
    for (const next of convertOnce(message, recipient, fidelity)) append(prompt, next);
  });
  return prompt;
}

/** Joins a user message to one before it, since many chat templates insist that the roles alternate. */
function append(prompt: LanguageModelV4Message[], next: LanguageModelV4Message): void {
  const last = prompt.at(-1);
  if (last?.role === 'user' && next.role === 'user') {
    const parts = [...last.content, ...next.content];
    prompt[prompt.length - 1] = parts.every((part) => part.type === 'text')
      ? userMessage(parts.map(({ text }) => text).join('\n\n'))
      : { role: 'user', content: parts };
  } else {
    prompt.push(next);
  }
}

function convertOnce(message: Message, recipient: Recipient, fidelity: Fidelity): LanguageModelV4Message[] {
  const { model, withheld } = recipient;
  const calls = message.role === 'assistant' && withheld.size > 0 ? Object.keys(message.results) : [];
  const key = model + fidelity + calls.map((id) => (withheld.has(id) ? id + withheld.get(id) : '')).join('');
  const known = converted.get(message);
  if (known?.key === key) return known.messages;
  const messages =
    message.role === 'user' ? [userMessage(message.text)] : replyMessages(message, recipient, fidelity);
  converted.set(message, { key, messages });
  return messages;
}

function userMessage(text: string): LanguageModelV4Message {
  return { role: 'user', content: [{ type: 'text', text }] };
}

function replyMessages(
  { parts, results }: AssistantMessage,
  { withheld, imagesApart }: Recipient,
  fidelity: Fidelity,
): LanguageModelV4Message[] {
  const calls = parts.filter((part) => part.type === 'call');
  // Providers refuse a message that says nothing, and reasoning alone is nothing.
  if (calls.length === 0 && !parts.some((part) => part.type === 'text' && part.text.trim())) return [];

  const content = parts.flatMap((part) => toContent(part, fidelity));
  const apart: UserContent = [];
  const answers = calls.map(({ id, tool }) => {
    const result = results[id] ?? { output: 'The call was interrupted.', failed: true };
    const placeholder = withheld.get(id);
    const images = placeholder ? [] : (result.images ?? []).map(toFilePart);
    if (imagesApart && images.length > 0) {
      const text = `From the result of call ${id}, not from the user:`;
      apart.push({ type: 'text', text }, ...images);
    }
    const output = toOutput(result, imagesApart ? [] : images, placeholder);
    return { type: 'tool-result' as const, toolCallId: id, toolName: toolAlias(tool), output };
  });
  const messages: LanguageModelV4Message[] = [{ role: 'assistant', content }];
  if (answers.length > 0) messages.push({ role: 'tool', content: answers });
  if (apart.length > 0) messages.push({ role: 'user', content: apart });
  return messages;
}

function toOutput(
  { output, failed }: CallResult,
  images: LanguageModelV4FilePart[],
  placeholder: string | undefined,
): LanguageModelV4ToolResultOutput {
  const text = (output || '(no output)') + (placeholder ? `\n[${placeholder}]` : '');
  if (images.length > 0) return { type: 'content', value: [{ type: 'text', text }, ...images] };
  return { type: failed ? 'error-text' : 'text', value: text };
}

function toFilePart({ mediaType, data }: ResultImage): LanguageModelV4FilePart {
  return { type: 'file', mediaType, data: { type: 'data', data } };
}

function toContent(part: ReplyPart, fidelity: Fidelity): AssistantContent {
  const providerOptions = fidelity === 'plain' ? undefined : (part.replay as SharedV4ProviderOptions);
  if (part.type === 'call') {
    const call = { toolCallId: part.id, toolName: toolAlias(part.tool), input: inputOf(part) };
    return [{ type: 'tool-call', ...call, providerOptions }];
  }
  const wanted = part.type === 'reasoning' ? fidelity === 'whole' : part.text.trim() || providerOptions;
  return wanted ? [{ type: part.type, text: part.text, providerOptions }] : [];
}

/** Under the names that the model knows the arguments by. */
function inputOf({ tool, args }: CallPart): object {
  const input = argumentsOf(args);
  if (!isOutsideName(tool)) return input;
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [argumentAlias(name), value]));
}

/** Broken JSON in the history would fail every later request. The call's result says what was wrong. */
export function argumentsOf(args: string): object {
  try {
    const value: unknown = JSON.parse(args);
    return typeof value === 'object' && value && !Array.isArray(value) ? value : {};
  } catch {
    return {};
  }
}
