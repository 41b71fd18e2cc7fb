// OpenAI's Responses API. Nothing is stored there, so reasoning travels back encrypted.
import { createOpenAI } from '@ai-sdk/openai';
import type { Service } from '../service.ts';
import { providerSettings } from './wire.ts';
import type { Wire } from './wire.ts';

export function openWire(service: Service, modelId: string): Wire {
  const model = createOpenAI(providerSettings(service)).responses(modelId);
  return {
    async stream(options, promptCacheKey) {
      const providerOptions = { openai: { store: false, promptCacheKey } };
      return (await model.doStream({ ...options, providerOptions })).stream;
    },
  };
}
