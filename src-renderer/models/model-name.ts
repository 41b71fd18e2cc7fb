import type { ModelInfo, SettingsChanges } from '#preload/settings.ts';

/** A model's id may hold slashes of its own. */
export function splitModel(model: string | undefined): { provider: string; id: string } | undefined {
  if (!model) return undefined;
  const [provider = '', ...id] = model.split('/');
  return { provider, id: id.join('/') };
}

export function modelChanges(provider: string, { id, contextWindow }: ModelInfo): SettingsChanges {
  return {
    model: `${provider}/${id}`,
    ...(contextWindow ? { [`providers.${provider}.context_window`]: contextWindow } : {}),
  };
}
