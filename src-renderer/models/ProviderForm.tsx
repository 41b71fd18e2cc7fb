import { useState, type ReactNode } from 'react';
import type { ProviderType, ProviderView } from '#preload/settings.ts';
import { useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { optionsOf } from '#renderer/tools/labels.ts';
import { Form, SelectField, TextField, focusOnMount } from '#renderer/ui/fields.tsx';

export const PROVIDER_TYPES: Record<ProviderType, { label: string }> = {
  'openai-compatible': { label: 'OpenAI-compatible' },
  openai: { label: 'OpenAI' },
  anthropic: { label: 'Anthropic' },
  google: { label: 'Google' },
};

const KEY_STORES = {
  keychain: 'Keys are kept in your system’s keychain.',
  file: 'No keychain is available, so keys are kept in a file that only you can read.',
};

export function useKeyStoreHint(): string | undefined {
  const store = useRequest(() => request('settings.secretStore')).value;
  return store && KEY_STORES[store];
}

/** Adds a provider, or edits `provider`. */
export function ProviderForm({
  provider,
  onClose,
}: {
  provider?: ProviderView;
  onClose: () => void;
}): ReactNode {
  const { providers } = useSettings();
  const [type, setType] = useState(provider?.type ?? 'openai-compatible');
  const [typedName, setName] = useState(provider?.name ?? '');
  const [baseUrl, setBaseUrl] = useState(provider?.baseUrl ?? '');
  const [apiKey, setApiKey] = useState('');
  const [contextWindow, setContextWindow] = useState(String(provider?.contextWindow ?? ''));
  const keyStoreHint = useKeyStoreHint();
  const needsAddress = type === 'openai-compatible';
  const defaultName = needsAddress ? 'server' : type;

  async function save(): Promise<void> {
    const name = typedName || defaultName;
    if (!provider && providers.some((other) => other.name === name)) {
      throw new Error(`There is already a provider named ${name}. Choose another name.`);
    }
    const key = `providers.${name}`;
    const changes = {
      [`${key}.type`]: type,
      [`${key}.base_url`]: baseUrl.trim() || null,
      [`${key}.context_window`]: contextWindow ? Number(contextWindow) : null,
      ...(apiKey.trim() ? { [`${key}.api_key`]: apiKey.trim() } : {}),
    };
    await request('settings.change', { changes });
    onClose();
  }

  return (
    <Form label="Provider" verb="Save" onSubmit={save} onDiscard={onClose}>
      <SelectField
        ref={focusOnMount}
        label="Type"
        value={type}
        options={optionsOf(PROVIDER_TYPES)}
        onChange={setType}
      />
      <TextField
        label="Name"
        placeholder={defaultName}
        pattern="[\w\-]+"
        title="Letters, digits, _ and -"
        disabled={Boolean(provider)}
        value={typedName}
        onChange={setName}
      />
      <TextField
        label="Address"
        type="url"
        required={needsAddress}
        placeholder={needsAddress ? 'http://localhost:11434/v1' : 'The provider’s own'}
        value={baseUrl}
        onChange={setBaseUrl}
      />
      <TextField
        label="Context window"
        type="number"
        min={1}
        placeholder="In tokens, if known"
        value={contextWindow}
        onChange={setContextWindow}
      />
      <TextField
        label="API key"
        type="password"
        autoComplete="off"
        hint={keyStoreHint}
        placeholder={
          provider?.hasKey ? 'Saved. Leave empty to keep it.' : needsAddress ? 'If the server needs one' : ''
        }
        value={apiKey}
        onChange={setApiKey}
      />
    </Form>
  );
}
