import { Command } from 'cmdk';
import { Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ModelInfo } from '#preload/settings.ts';
import { saveSettings, useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { openSettings } from '#renderer/state/view.ts';
import { focusOnMount } from '#renderer/ui/fields.tsx';
import { formatTokens } from '#renderer/ui/format.ts';
import { matches } from '#renderer/ui/matches.ts';
import { modelChanges } from './model-name.ts';

function ProviderModels({
  provider,
  query,
  onDone,
}: {
  provider: string;
  query: string;
  onDone: () => void;
}): ReactNode {
  const current = useSettings().model;
  const { value = [], error, loading } = useRequest(() => request('models.list', { provider }));
  const found = value.filter(({ id }) => matches(query, provider, id));
  const remark = loading
    ? 'Asking for its models…'
    : (error ?? (value.length === 0 && 'It lists no models. Type an id.'));

  function pick(model: ModelInfo): void {
    void saveSettings(modelChanges(provider, model));
    onDone();
  }

  return (
    <Command.Group heading={provider}>
      {remark && (
        <Command.Item className={`option ${error ? 'bad' : 'muted'}`} value={`remark ${provider}`} disabled>
          {remark}
        </Command.Item>
      )}
      {found.map((model) => (
        <Command.Item
          key={model.id}
          className="option"
          value={`${provider}/${model.id}`}
          onSelect={() => pick(model)}
        >
          <span className="grow truncate">{model.id}</span>
          {model.contextWindow && <small>{formatTokens(model.contextWindow)}</small>}
          {current === `${provider}/${model.id}` && <Check className="accent" aria-label="In use" />}
        </Command.Item>
      ))}
      {/* Some servers list nothing, or not all that they serve. */}
      {query && found.length === 0 && (
        <Command.Item className="option" value={`typed ${provider}`} onSelect={() => pick({ id: query })}>
          Use “{query}”
        </Command.Item>
      )}
    </Command.Group>
  );
}

export function ModelList({ onDone }: { onDone: () => void }): ReactNode {
  const { providers } = useSettings();
  const [query, setQuery] = useState('');
  return (
    <Command className="command" label="Find a model" shouldFilter={false} loop>
      <Command.Input
        ref={focusOnMount}
        placeholder="Find a model, or type its id"
        value={query}
        onValueChange={setQuery}
      />
      <Command.List label="Models">
        {providers.map(({ name }) => (
          <ProviderModels key={name} provider={name} query={query.trim()} onDone={onDone} />
        ))}
        {!query && (
          <Command.Item
            className="option muted"
            onSelect={() => {
              onDone();
              openSettings('models');
            }}
          >
            {providers.length > 0 ? 'Manage providers…' : 'Add a provider…'}
          </Command.Item>
        )}
      </Command.List>
    </Command>
  );
}
