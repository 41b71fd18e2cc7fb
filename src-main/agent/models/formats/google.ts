// The Gemini API. The package echoes thought signatures, and excuses calls that another model made.
import { createGoogle } from '@ai-sdk/google';
import type { Service } from '../service.ts';
import { providerSettings } from './wire.ts';
import type { Wire } from './wire.ts';

const SHOW_THOUGHTS = { google: { thinkingConfig: { includeThoughts: true } } };

export function openWire(service: Service, modelId: string): Wire {
  const model = createGoogle(providerSettings(service)).languageModel(modelId);
  return {
    async stream(options) {
      // Only when reasoning was asked for, since a model that cannot think refuses the option.
      const providerOptions = options.reasoning && options.reasoning !== 'none' ? SHOW_THOUGHTS : undefined;
      return (await model.doStream({ ...options, providerOptions })).stream;
    },
  };
}
