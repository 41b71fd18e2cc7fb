import { setImmediate } from 'node:timers/promises';
import { UsageError } from '#main/common/errors.ts';
import type { SettingsStore } from '#main/store/settings.ts';
import type { LocalServer, ModelInfo } from '#preload/settings.ts';
import type { Endpoint } from './models/endpoint.ts';
import type { Model } from './models/model.ts';

/** From the settings to models. The wire code is large, and loads on first use. */
export class Providers {
  readonly #settings: SettingsStore;

  constructor(settings: SettingsStore) {
    this.#settings = settings;
  }

  /** Loads the wire code ahead of the first message, in two steps so that neither stalls the thread for long. */
  async preload(): Promise<void> {
    await import('#main/net/http.ts');
    await setImmediate();
    await import('./models/connect.ts');
  }

  /** The model that the settings name. */
  async chosen(): Promise<Model> {
    const { values, unusable } = this.#settings.read();
    if (unusable) throw new Error(unusable);
    const [, provider, modelId] = /^([^/]+)\/(.+)$/.exec(values.model ?? '') ?? [];
    if (!provider || !modelId) {
      throw new Error(
        'No model is chosen. Pick one in Settings > Models, or run `sluice config set model <provider>/<model>`.',
      );
    }
    const { connect } = await import('./models/connect.ts');
    return connect(await this.#endpoint(provider), modelId);
  }

  async listModels(provider: string): Promise<ModelInfo[]> {
    const { listModels } = await import('./models/catalog.ts');
    return listModels(await this.#endpoint(provider));
  }

  async findLocal(): Promise<LocalServer[]> {
    const { findLocalServers } = await import('./models/catalog.ts');
    return findLocalServers();
  }

  async #endpoint(name: string): Promise<Endpoint> {
    const { providers } = this.#settings.read().values;
    const provider = Object.hasOwn(providers, name) ? providers[name] : undefined;
    if (!provider) throw new UsageError(`There is no provider called ${name}. Add it in Settings > Models.`);
    const apiKey = await this.#settings.secret(`providers.${name}.api_key`);
    return {
      name,
      type: provider.type,
      baseUrl: provider.base_url,
      apiKey,
      api: provider.api,
      reasoning: provider.reasoning,
      contextWindow: provider.context_window,
    };
  }
}
