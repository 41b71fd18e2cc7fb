// Anthropic's Messages API.
import { createAnthropic } from '@ai-sdk/anthropic';
import type {
  LanguageModelV4CallOptions,
  LanguageModelV4Message,
  LanguageModelV4Prompt,
  LanguageModelV4ToolResultPart,
} from '@ai-sdk/provider';
import type { Service } from '../service.ts';
import { providerSettings } from './wire.ts';
import type { Wire } from './wire.ts';

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };
const DEFERRED = { anthropic: { deferLoading: true } };

export function openWire(service: Service, modelId: string): Wire {
  const model = createAnthropic(providerSettings(service)).messages(modelId);
  return {
    bindsReasoning: true,
    // Other makers' models behind this format may pass over a reference without a word.
    defer: modelId.includes('claude') ? defer : undefined,
    stream: async (options) =>
      (await model.doStream({ ...options, prompt: withBreakpoints(options.prompt) })).stream,
  };
}

function referringTo(names: string[], result: LanguageModelV4ToolResultPart): LanguageModelV4ToolResultPart {
  const value = names.map((toolName) => ({
    type: 'custom' as const,
    providerOptions: { anthropic: { type: 'tool-reference', toolName } },
  }));
  return { ...result, output: { type: 'content', value } };
}

function defer(
  options: LanguageModelV4CallOptions,
  foundBy: (string | undefined)[],
): LanguageModelV4CallOptions {
  const { tools = [] } = options;
  const prompt = options.prompt.flatMap((message): LanguageModelV4Message[] => {
    if (message.role !== 'tool') return [message];
    // A result cannot hold both references and text, so its text follows the results.
    const displaced: { type: 'text'; text: string }[] = [];
    const content = message.content.map((part) => {
      if (part.type !== 'tool-result' || !foundBy.includes(part.toolCallId)) return part;
      if (part.output.type === 'text')
        displaced.push({ type: 'text', text: `[${part.toolName}] ${part.output.value}` });
      const found = tools.filter((_, index) => foundBy[index] === part.toolCallId);
      return referringTo(
        found.map(({ name }) => name),
        part,
      );
    });
    return displaced.length > 0
      ? [
          { ...message, content },
          { role: 'user', content: displaced },
        ]
      : [{ ...message, content }];
  });
  return {
    ...options,
    prompt,
    tools: tools.map((tool, index) => (foundBy[index] ? { ...tool, providerOptions: DEFERRED } : tool)),
  };
}

/**
 * Marks the system prompt, which chats share; the end, for the next request; and where the last request
 * ended, because the cache looks back only some 20 blocks from a mark and parallel calls can add more.
 */
function withBreakpoints(prompt: LanguageModelV4Prompt): LanguageModelV4Prompt {
  const marks = [0, prompt.findLastIndex(({ role }) => role === 'assistant') - 1, prompt.length - 1];
  return prompt.map((message, index) =>
    marks.includes(index) ? { ...message, providerOptions: CACHED } : message,
  );
}
