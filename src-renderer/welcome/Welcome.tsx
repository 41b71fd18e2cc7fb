import './welcome.css';
import { FolderOpen } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { AddProvider } from '#renderer/models/AddProvider.tsx';
import { LocalServers } from '#renderer/models/LocalServers.tsx';
import { ModelPicker } from '#renderer/models/ModelPicker.tsx';
import { Providers } from '#renderer/models/Providers.tsx';
import { useApp, useSettings } from '#renderer/state/app.ts';
import { newChat, openFolder, useView } from '#renderer/state/view.ts';
import { Presets } from '#renderer/tools/Presets.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { Logo } from '#renderer/ui/Logo.tsx';
import { Section } from '#renderer/ui/Section.tsx';

/** Keeps first run on screen past the choice of a model. */
function begin(): void {
  useView.setState({ firstRun: 'begun' });
}

export function Welcome(): ReactNode {
  const { model, providers } = useSettings();
  const workspace = useApp((app) => app.workspace);

  // A user who goes off to Settings and sets a model there has no more need of this.
  useEffect(
    () => () => {
      if (useView.getState().firstRun === 'begun') useView.setState({ firstRun: 'offered' });
    },
    [],
  );

  return (
    <div className="page">
      <div className="column welcome" onClickCapture={begin}>
        <div className="welcome-title row">
          <Logo />
          <div>
            <h2>Welcome to Sluice</h2>
            <p className="muted">
              A model works on your machine, and nothing runs that you have not allowed.
            </p>
          </div>
        </div>

        <Section
          title="Connect a model"
          action={providers.length > 0 && <ModelPicker look="outline" side="bottom" />}
        >
          <div className="card">
            <Providers />
            <LocalServers />
            <AddProvider />
          </div>
        </Section>

        <Section
          title="Open a project"
          hint={
            workspace.scratch
              ? 'Until you do, files go to a scratch folder.'
              : `The model will work in ${workspace.name}.`
          }
          action={
            <Button icon={FolderOpen} onClick={openFolder}>
              Choose a folder
            </Button>
          }
        />

        <Section
          title="Decide how often to be asked"
          hint="Without a preset, Sluice asks before it reads or changes any file."
        >
          <Presets look="cards" />
        </Section>

        <div className="row end">
          <Button look={model ? 'primary' : 'outline'} onClick={newChat}>
            {model ? 'Start chatting' : 'Skip for now'}
          </Button>
        </div>
      </div>
    </div>
  );
}
