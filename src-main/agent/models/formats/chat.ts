// Chat Completions, as OpenAI, local servers and most gateways speak it.
import { AsyncLocalStorage } from 'node:async_hooks';
import { OpenAICompatibleChatLanguageModel } from '@ai-sdk/openai-compatible';
import type { Service } from '../service.ts';
import { ChunkRepair } from './chat-chunks.ts';
import { encodeHistory, withHistory } from './chat-history.ts';
import { splitThinking } from './think-tag.ts';
import { providerSettings } from './wire.ts';
import type { Wire } from './wire.ts';

/** Carries one request's own state through the package to its `fetch`. */
const exchange = new AsyncLocalStorage<{ history: Uint8Array[]; repair: ChunkRepair }>();

export function openWire(service: Service, modelId: string): Wire {
  const {
    baseURL,
    apiKey,
    fetch: post,
  } = providerSettings(service, {
    request: (body) => withHistory(body, exchange.getStore()?.history ?? []),
    response: (body) => exchange.getStore()?.repair.stream(body) ?? body,
  });
  const model = new OpenAICompatibleChatLanguageModel(modelId, {
    provider: 'chat',
    url: ({ path }) => baseURL + path,
    headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
    fetch: post,
    includeUsage: true,
    transformRequestBody: (body) => (body.stream ? { ...body, messages: undefined } : body),
  });

  return {
    imagesApart: true,
    async stream(options, cacheKey) {
      const history = await encodeHistory(model, options.prompt);
      const repair = new ChunkRepair();
      // Other servers may refuse a field that they do not know.
      const providerOptions = service.official ? { chat: { prompt_cache_key: cacheKey } } : undefined;
      const { stream } = await exchange.run({ history, repair }, () =>
        model.doStream({ ...options, prompt: [], providerOptions }),
      );
      return splitThinking(repair.labelReasoning(stream));
    },
  };
}
