import { useState, type ReactNode } from 'react';
import { AddProvider } from '#renderer/models/AddProvider.tsx';
import { LocalServers } from '#renderer/models/LocalServers.tsx';
import { ModelPicker } from '#renderer/models/ModelPicker.tsx';
import { useKeyStoreHint } from '#renderer/models/ProviderForm.tsx';
import { Providers } from '#renderer/models/Providers.tsx';
import { useSettings } from '#renderer/state/app.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Section } from '#renderer/ui/Section.tsx';

export function Models(): ReactNode {
  const [searches, setSearches] = useState(0);
  const overridden = useSettings().overridden.includes('model');
  return (
    <>
      <Section
        title="Model"
        hint={
          overridden
            ? 'An environment variable sets the model, so a choice here has no effect.'
            : 'Every chat uses it from its next turn.'
        }
        action={<ModelPicker look="outline" side="bottom" />}
      />
      <Section
        title="Providers"
        hint={useKeyStoreHint()}
        action={
          <Button small onClick={() => setSearches(searches + 1)}>
            Find local servers
          </Button>
        }
      >
        <div className="card">
          <Providers />
          {searches > 0 && <LocalServers key={searches} />}
          <AddProvider />
        </div>
      </Section>
    </>
  );
}
