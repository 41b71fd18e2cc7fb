// Reads a provider's list of models, with the context window of each where it can be learnt.
import { z } from 'zod';
import { send } from '#main/net/http.ts';
import type { ModelInfo } from '#preload/settings.ts';
import { notAModelServer, responseFailure } from './failures.ts';
import type { Service } from './service.ts';

export interface Listing {
  models: ModelInfo[];
  /** The models' `owned_by`. */
  owners: string[];
}

interface Page {
  entries: (ModelInfo & { owner?: string })[];
  /** The query that fetches the next page. */
  next?: string;
}

/** Listed beside chat models, with nothing but the name to tell them apart. */
const NOT_FOR_CHAT = /embed|rerank|whisper|transcribe|moderation|dall-e|\btts\b/i;
const DETAIL_TIMEOUT_MS = 1000;

const size = z.int().positive().optional().catch(undefined);

const entrySchema = z
  .object({
    id: z.string(),
    owned_by: z.string().optional().catch(undefined),
    meta: z.object({ n_ctx: size }).nullish(), // llama.cpp
    max_model_len: size, // vLLM
    max_input_tokens: size, // Anthropic
    context_length: size, // OpenRouter and other gateways
  })
  .transform((entry) => ({
    id: entry.id,
    owner: entry.owned_by,
    contextWindow: entry.meta?.n_ctx ?? entry.max_model_len ?? entry.max_input_tokens ?? entry.context_length,
  }));

/** OpenAI's and Anthropic's. Ollama's `data` is null until a model is pulled. */
const pageSchema: z.ZodType<Page> = z.union([
  z.array(entrySchema).transform((entries) => ({ entries })),
  z
    .object({
      data: z.array(entrySchema).nullable(),
      has_more: z.boolean().nullish(),
      last_id: z.string().nullish(),
    })
    .transform(({ data, has_more: more, last_id: last }) => ({
      entries: data ?? [],
      next: more && last ? `?after_id=${encodeURIComponent(last)}` : undefined,
    })),
]);

const googlePageSchema: z.ZodType<Page> = z
  .object({
    models: z.array(
      z.object({
        name: z.string(),
        inputTokenLimit: size,
        supportedGenerationMethods: z.array(z.string()).nullish(),
      }),
    ),
    nextPageToken: z.string().optional(),
  })
  .transform(({ models, nextPageToken }) => ({
    entries: models
      .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
      .map((model) => ({ id: model.name.replace(/^models\//, ''), contextWindow: model.inputTokenLimit })),
    next: nextPageToken && `?pageToken=${encodeURIComponent(nextPageToken)}`,
  }));

/** Where local servers tell the context that a model was loaded with, often far below its maximum. */
const LOADED: Record<string, z.ZodType<ModelInfo[]>> = {
  // Ollama
  '/api/ps': z
    .object({ models: z.array(z.object({ name: z.string(), context_length: size })) })
    .transform(({ models }) => models.map((m) => ({ id: m.name, contextWindow: m.context_length }))),
  // LM Studio
  '/api/v1/models': z
    .object({
      models: z.array(
        z.object({
          loaded_instances: z.array(z.object({ id: z.string(), config: z.object({ context_length: size }) })),
        }),
      ),
    })
    .transform(({ models }) =>
      models
        .flatMap((m) => m.loaded_instances)
        .map(({ id, config }) => ({ id, contextWindow: config.context_length })),
    ),
  // Builds of llama.cpp whose list lacks it
  '/props': z
    .object({ model_alias: z.string(), default_generation_settings: z.object({ n_ctx: size }) })
    .transform((props) => [
      { id: props.model_alias, contextWindow: props.default_generation_settings.n_ctx },
    ]),
};

export async function readListing(service: Service, signal: AbortSignal): Promise<Listing> {
  const schema = service.format === 'google' ? googlePageSchema : pageSchema;
  const entries = new Map<string, Page['entries'][number]>();
  const asked = new Set<string>();
  let query = '';
  // The last page leads back to the first, and so ends the loop as a cursor that repeats does.
  while (!asked.has(query)) {
    asked.add(query);
    const page: Page = await getJson(service, `${service.baseUrl}/models${query}`, schema, signal);
    for (const entry of page.entries) entries.set(entry.id, entry);
    query = page.next ?? '';
  }

  const listed = [...entries.values()].filter(({ id }) => !NOT_FOR_CHAT.test(id));
  const loaded = listed.some((entry) => !entry.contextWindow) ? await loadedModels(service) : [];
  return {
    models: listed.map(({ id, contextWindow }) => ({
      id,
      contextWindow: contextWindow ?? loaded.find((model) => model.id === id)?.contextWindow,
    })),
    owners: listed.flatMap(({ owner }) => owner ?? []),
  };
}

async function loadedModels(service: Service): Promise<ModelInfo[]> {
  if (service.official || !service.baseUrl.endsWith('/v1')) return [];
  const root = service.baseUrl.slice(0, -'/v1'.length);
  const signal = AbortSignal.timeout(DETAIL_TIMEOUT_MS);
  const answers = Object.entries(LOADED).map(([path, schema]) =>
    getJson(service, root + path, schema, signal).catch(() => []),
  );
  return (await Promise.all(answers)).flat();
}

async function getJson<T>(
  service: Service,
  url: string,
  schema: z.ZodType<T>,
  signal: AbortSignal,
): Promise<T> {
  const response = await send(url, { headers: headersFor(service), signal });
  if (response.statusCode !== 200) throw await responseFailure(service, response);
  const text = await response.body.text();
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw notAModelServer(service);
  }
}

function headersFor({ format, apiKey = '' }: Service): Record<string, string> {
  if (format === 'anthropic') return { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' };
  if (format === 'google') return { 'x-goog-api-key': apiKey };
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}
