import type { Endpoint } from './endpoint.ts';
import type { OpenWire } from './formats/wire.ts';
import { withImagesIfTaken } from './images.ts';
import type { Model } from './model.ts';
import { fingerprint, originOf, toPrompt } from './prompt.ts';
import { readReply } from './reply.ts';
import { withRetries } from './retry.ts';
import { resolveService } from './service.ts';
import type { Service } from './service.ts';

const FORMATS: Record<Service['format'], () => Promise<{ openWire: OpenWire }>> = {
  chat: () => import('./formats/chat.ts'),
  responses: () => import('./formats/responses.ts'),
  anthropic: () => import('./formats/anthropic.ts'),
  google: () => import('./formats/google.ts'),
};

/** Sends nothing yet. Rejects if the settings cannot work. */
export async function connect(endpoint: Endpoint, modelId: string): Promise<Model> {
  const service = resolveService(endpoint);
  const wire = (await FORMATS[service.format]()).openWire(service, modelId);
  const model = fingerprint(service.name, service.format, service.baseUrl, modelId);

  return (request, listener, signal) => {
    const tools = request.tools.map(({ name, description, parameters }) => ({
      type: 'function' as const,
      name,
      description,
      inputSchema: parameters,
    }));
    return withImagesIfTaken(model, request.messages, async (withheld) => {
      const origin = originOf(model, request, withheld);
      const boundTo = wire.bindsReasoning ? origin : undefined;
      const prompt = toPrompt(request, { model, boundTo, withheld, imagesApart: wire.imagesApart });
      const options = { prompt, tools, reasoning: endpoint.reasoning, abortSignal: signal };
      const reply = await withRetries(service, listener, signal, async () =>
        readReply(service, await wire.stream(options, request.cacheKey), listener),
      );
      return { ...reply, origin };
    });
  };
}
