// Anthropic's Messages API.
import { createAnthropic } from '@ai-sdk/anthropic';
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import type { Service } from '../service.ts';
import { providerSettings } from './wire.ts';
import type { Wire } from './wire.ts';

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

export function openWire(service: Service, modelId: string): Wire {
  const model = createAnthropic(providerSettings(service)).messages(modelId);
  return {
    bindsReasoning: true,
    stream: async (options) =>
      (await model.doStream({ ...options, prompt: withBreakpoints(options.prompt) })).stream,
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
