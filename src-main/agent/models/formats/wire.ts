// What the four wire formats share: their interface, and the road from a provider package to our client.
import type { LanguageModelV4CallOptions, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { send } from '#main/net/http.ts';
import { responseFailure } from '../failures.ts';
import type { Service } from '../service.ts';

export interface Wire {
  /** Whether reasoning is refused once the system prompt or the tools before it have changed. */
  bindsReasoning?: boolean;
  /** Whether a tool's result can hold only text, so that its images need a user message after it. */
  imagesApart?: boolean;
  /** Moves each tool to the result of the call at its place in `foundBy`, if the model can take it there. */
  defer?: (
    options: LanguageModelV4CallOptions,
    foundBy: (string | undefined)[],
  ) => LanguageModelV4CallOptions;
  stream(
    options: LanguageModelV4CallOptions,
    cacheKey: string,
  ): Promise<AsyncIterable<LanguageModelV4StreamPart>>;
}

export type OpenWire = (service: Service, modelId: string) => Wire;

export interface Adjustments {
  request?(body: string): Uint8Array;
  response?(body: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
}

interface ProviderSettings {
  baseURL: string;
  apiKey: string;
  fetch: typeof globalThis.fetch;
}

/** Address and key are always given, or the packages would take them from the environment. */
export function providerSettings(service: Service, adjust: Adjustments = {}): ProviderSettings {
  return {
    baseURL: service.baseUrl,
    apiKey: service.apiKey ?? '',
    // To stream a reply, the packages only ever POST a string to a string, with plain headers.
    async fetch(url, init = {}) {
      const response = await send(url as string, {
        method: 'POST',
        headers: init.headers as Record<string, string>,
        body: adjust.request?.(init.body as string) ?? (init.body as string),
        signal: init.signal ?? undefined,
      });
      const isStream = response.headers['content-type']?.includes('text/event-stream') ?? true;
      if (response.statusCode !== 200 || !isStream) throw await responseFailure(service, response);
      return new Response(ReadableStream.from(adjust.response?.(response.body) ?? response.body));
    },
  };
}
