import { withDeferralIfTaken } from './deferral.ts';
import type { Endpoint } from './endpoint.ts';
import type { OpenWire } from './formats/wire.ts';
import { withImagesIfTaken } from './images.ts';
import type { Model, ModelReply, ModelRequest, ReplyListener } from './model.ts';
import { fingerprint, originOf, toPrompt } from './prompt.ts';
import { readReply } from './reply.ts';
import { withRetries } from './retry.ts';
import { resolveService } from './service.ts';
import type { Service } from './service.ts';
import { toWireTool, withRealNames, withToolsIfTaken } from './tools.ts';

const FORMATS: Record<Service['format'], () => Promise<{ openWire: OpenWire }>> = {
  chat: () => import('./formats/chat.ts'),
  responses: () => import('./formats/responses.ts'),
  anthropic: () => import('./formats/anthropic.ts'),
  google: () => import('./formats/google.ts'),
};

/** OpenAI's limit holds for the servers that imitate it. Anthropic publishes none, and gets Gemini's. */
const MAX_TOOLS: Record<Service['format'], number> = {
  chat: 128,
  responses: 128,
  anthropic: 512,
  google: 512,
};

/** Sends nothing yet. Rejects if the settings cannot work. */
export async function connect(endpoint: Endpoint, modelId: string): Promise<Model> {
  const service = resolveService(endpoint);
  const wire = (await FORMATS[service.format]()).openWire(service, modelId);
  const model = fingerprint(service.name, service.format, service.baseUrl, modelId);

  function send(request: ModelRequest, listener: ReplyListener, signal: AbortSignal): Promise<ModelReply> {
    const tools = request.tools.map(toWireTool);
    const foundBy = request.tools.map((tool) => tool.foundBy);
    return withImagesIfTaken(model, request.messages, async (withheld) => {
      const origin = originOf(model, request, withheld);
      const boundTo = wire.bindsReasoning ? origin : undefined;
      const prompt = toPrompt(request, { model, boundTo, withheld, imagesApart: wire.imagesApart });
      const plain = { prompt, tools, reasoning: endpoint.reasoning, abortSignal: signal };
      const options = wire.defer?.(plain, foundBy) ?? plain;
      const reply = await withRetries(service, listener, signal, async () =>
        readReply(service, await wire.stream(options, request.cacheKey), listener),
      );
      return { ...reply, parts: reply.parts.map((part) => withRealNames(part, request)), origin };
    });
  }

  return {
    maxTools: MAX_TOOLS[service.format],
    contextWindow: endpoint.contextWindow,
    ask: (request, listener, signal) =>
      withToolsIfTaken(model, request.tools, (tools) =>
        withDeferralIfTaken(wire.defer && model, { ...request, tools }, (shaped) =>
          send(shaped, listener, signal),
        ),
      ),
  };
}
