import { Check, Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ProviderView } from '#preload/settings.ts';
import { saveSettings, useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { plural } from '#renderer/ui/format.ts';
import { Confirm } from '#renderer/ui/Modal.tsx';
import { Failure, Loading } from '#renderer/ui/Status.tsx';
import { splitModel } from './model-name.ts';
import { PROVIDER_TYPES, ProviderForm } from './ProviderForm.tsx';

const MOST_NAMED = 6;

function ConnectionTest({ provider }: { provider: string }): ReactNode {
  const { value, error } = useRequest(() => request('models.list', { provider }));
  if (error) return <Failure message={error} />;
  if (!value) return <Loading>Connecting…</Loading>;
  const names = value.slice(0, MOST_NAMED).map(({ id }) => id);
  return (
    <output className="status-line">
      <Check className="good" />
      <span className="grow">
        Connected. {plural(value.length, 'model')}
        {names.length > 0 && `: ${names.join(', ')}${value.length > MOST_NAMED ? ', …' : ''}`}
      </span>
    </output>
  );
}

function Provider({ provider }: { provider: ProviderView }): ReactNode {
  const { name, type, baseUrl, hasKey } = provider;
  const inUse = splitModel(useSettings().model)?.provider === name;
  const [task, setTask] = useState<'edit' | 'remove'>();
  const [tests, setTests] = useState(0);
  const endTask = (): void => setTask(undefined);

  if (task === 'edit') return <ProviderForm provider={provider} onClose={endTask} />;
  return (
    <>
      <div className="card-row">
        <div className="grow">
          <strong>{name}</strong>
          <small>
            {[PROVIDER_TYPES[type].label, baseUrl, hasKey ? 'key saved' : 'no key']
              .filter(Boolean)
              .join(' · ')}
          </small>
        </div>
        <Button small onClick={() => setTests(tests + 1)}>
          Test connection
        </Button>
        <IconButton icon={Pencil} label={`Edit ${name}`} onClick={() => setTask('edit')} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => setTask('remove')} />
      </div>
      {tests > 0 && <ConnectionTest key={tests} provider={name} />}
      {task === 'remove' && (
        <Confirm
          title={`Remove ${name}?`}
          verb="Remove"
          onConfirm={() =>
            void saveSettings({ [`providers.${name}`]: null, ...(inUse ? { model: null } : {}) })
          }
          onClose={endTask}
        >
          Its address and key will be forgotten.{inUse && ' You will need to choose another model.'}
        </Confirm>
      )}
    </>
  );
}

export function Providers(): ReactNode {
  return useSettings().providers.map((provider) => (
    <div key={provider.name} className="provider">
      <Provider provider={provider} />
    </div>
  ));
}
