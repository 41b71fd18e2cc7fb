import type { ProviderType } from '#preload/settings.ts';

/** A provider as the user set it up. */
export interface Endpoint {
  name: string;
  type: ProviderType;
  baseUrl?: string;
  apiKey?: string;
  contextWindow?: number;
  api?: 'chat' | 'responses';
  reasoning?: 'none' | 'low' | 'medium' | 'high';
}
