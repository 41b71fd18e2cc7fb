import { useState, type ReactNode } from 'react';
import type { SearchProviderView } from '#preload/web.ts';
import { request } from '#renderer/state/bridge.ts';
import { focusOnMount, Form, TextField } from '#renderer/ui/fields.tsx';

export function SearchForm({
  provider,
  onClose,
}: {
  provider: SearchProviderView;
  onClose: () => void;
}): ReactNode {
  const { name, title, needs, from, variable } = provider;
  const [apiKey, setApiKey] = useState('');
  const [baseUrl, setBaseUrl] = useState(provider.baseUrl ?? '');
  const [maxResults, setMaxResults] = useState(String(provider.maxResults));

  async function save(): Promise<void> {
    const changes = {
      [`tools.web.${name}.base_url`]: baseUrl.trim() || null,
      [`tools.web.${name}.max_results`]: maxResults ? Number(maxResults) : null,
      ...(apiKey.trim() && { [`tools.web.${name}.api_key`]: apiKey }),
    };
    await request('settings.change', { changes });
    onClose();
  }

  return (
    <Form label={title} verb="Save" onSubmit={save} onDiscard={onClose}>
      <TextField
        ref={needs === 'key' ? undefined : focusOnMount}
        label="Address"
        type="url"
        placeholder={needs === 'address' ? 'http://localhost:8888' : `${title}’s own`}
        hint={needs === 'address' ? 'Its settings.yml must list json under search.formats.' : undefined}
        value={baseUrl}
        onChange={setBaseUrl}
      />
      <TextField
        label="Results per search"
        type="number"
        min={1}
        max={20}
        value={maxResults}
        onChange={setMaxResults}
      />
      {needs === 'key' && (
        <TextField
          ref={focusOnMount}
          label={`${title} API key`}
          type="password"
          autoComplete="off"
          hint={
            from === 'settings'
              ? 'Leave it empty to keep the saved key.'
              : `Without one, ${variable} is read.`
          }
          value={apiKey}
          onChange={setApiKey}
        />
      )}
    </Form>
  );
}
