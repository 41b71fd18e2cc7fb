import './web.css';
import { Check, Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { SearchProviderName, SearchProviderView } from '#preload/web.ts';
import { useKeyStoreHint } from '#renderer/models/ProviderForm.tsx';
import { saveSettings, useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Toggle } from '#renderer/ui/choices.tsx';
import { plural } from '#renderer/ui/format.ts';
import { Confirm } from '#renderer/ui/Modal.tsx';
import { Section } from '#renderer/ui/Section.tsx';
import { Failure, Loading } from '#renderer/ui/Status.tsx';
import { SearchChoice } from './SearchChoice.tsx';
import { SearchForm } from './SearchForm.tsx';

function SearchTest({ provider }: { provider: SearchProviderName }): ReactNode {
  const { value, error } = useRequest(() => request('search.test', { provider }));
  if (error) return <Failure message={error} />;
  if (value === undefined) return <Loading>Searching…</Loading>;
  return (
    <output className="status-line">
      <Check className="good" />
      It answered with {plural(value, 'result')}.
    </output>
  );
}

function describe({ needs, from, variable, baseUrl }: SearchProviderView): string {
  if (!needs) return 'Needs no key';
  if (!from) return needs === 'key' ? 'Needs an API key' : 'Needs the address of your instance';
  if (from === 'environment') return `Uses ${variable}`;
  return needs === 'key' ? 'Key saved' : (baseUrl ?? '');
}

function Provider({ provider }: { provider: SearchProviderView }): ReactNode {
  const { name, title, needs, from, enabled } = provider;
  const { overridden } = useSettings();
  const [task, setTask] = useState<'edit' | 'forget'>();
  const [tests, setTests] = useState(0);
  const endTask = (): void => setTask(undefined);
  const switchKey = `tools.web.${name}.enabled`;

  function begin(next: typeof task): void {
    // The last test no longer speaks for what is saved.
    setTests(0);
    setTask(next);
  }

  return (
    <fieldset className="provider search-provider" aria-label={title}>
      <div className="card-row">
        <div className="grow">
          <strong>{title}</strong>
          <small>{describe(provider)}</small>
        </div>
        {needs === 'key' && from === 'settings' && (
          <IconButton icon={Trash2} label={`Forget the key for ${title}`} onClick={() => begin('forget')} />
        )}
        <IconButton icon={Pencil} label={`Edit ${title}`} onClick={() => begin('edit')} />
        <Button small disabled={task === 'edit' || (needs && !from)} onClick={() => setTests(tests + 1)}>
          Test
        </Button>
        <Toggle
          label={`Use ${title} in Auto`}
          value={enabled}
          disabled={overridden.includes(switchKey)}
          onChange={(value) => saveSettings({ [switchKey]: value })}
        />
      </div>
      {tests > 0 && <SearchTest key={tests} provider={name} />}
      {task === 'edit' && <SearchForm provider={provider} onClose={endTask} />}
      {task === 'forget' && (
        <Confirm
          title={`Forget the key for ${title}?`}
          verb="Forget"
          onConfirm={() => void saveSettings({ [`tools.web.${name}.api_key`]: null })}
          onClose={endTask}
        >
          You will need to enter it again to search with {title}.
        </Confirm>
      )}
    </fieldset>
  );
}

export function WebSettings(): ReactNode {
  const { search } = useSettings();
  return (
    <>
      <Section
        title="Web search"
        hint="Auto tries the providers that are on, from the top, until one answers."
        action={<SearchChoice />}
      />
      <Section title="Providers" hint={useKeyStoreHint()}>
        <div className="card">
          {search.providers.map((provider) => (
            <Provider key={provider.name} provider={provider} />
          ))}
        </div>
      </Section>
    </>
  );
}
