import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { saveSettings, useSettings } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { CACHE, TRUST_MODES, optionsOf } from '#renderer/tools/labels.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Radios, Toggle } from '#renderer/ui/choices.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Section } from '#renderer/ui/Section.tsx';
import { Empty } from '#renderer/ui/Status.tsx';
import { OVERRIDDEN, Setting } from './Setting.tsx';
import { ShellSettings } from './ShellSettings.tsx';
import { ToolSearch } from './ToolSearch.tsx';

const THEMES = { system: { label: 'System' }, light: { label: 'Light' }, dark: { label: 'Dark' } };

async function trustFolder(): Promise<void> {
  const path = await request('app.pickFolder');
  if (path) await request('folders.trust', { path, trusted: true });
}

export function General(): ReactNode {
  const { path, overridden, theme, trustMode, restrictToWorkspace, trustedDirs, limitResults, cache } =
    useSettings();
  const trustOverridden = overridden.includes('tools.trust_mode');
  return (
    <>
      <Section
        title="Filesystem access"
        hint={trustOverridden ? OVERRIDDEN : 'What happens when a tool reaches outside the open folder.'}
      >
        <div className="card">
          <Radios
            look="stacked"
            label="Filesystem access"
            value={trustMode}
            options={optionsOf(TRUST_MODES)}
            disabled={restrictToWorkspace || trustOverridden}
            onChange={(value) => saveSettings({ 'tools.trust_mode': value })}
          />
          <Setting
            name="tools.restrict_to_workspace"
            label="Lock to the workspace"
            hint="Pins “Workspace only”, whatever is chosen above."
          >
            {(binding) => <Toggle value={restrictToWorkspace} {...binding} />}
          </Setting>
        </div>
      </Section>

      <ShellSettings />

      <Section
        title="Trusted folders"
        hint="Under “Ask per folder”, these are treated like the workspace."
        action={
          <Button small icon={Plus} onClick={() => void attempt(trustFolder())}>
            Trust a folder
          </Button>
        }
      >
        <div className="card">
          {trustedDirs.length === 0 && <Empty>None yet.</Empty>}
          {trustedDirs.map((folder) => (
            <div key={folder} className="card-row">
              <code className="grow">
                <Literal>{folder}</Literal>
              </code>
              <IconButton
                icon={X}
                label={`Stop trusting ${folder}`}
                onClick={() => void attempt(request('folders.trust', { path: folder, trusted: false }))}
              />
            </div>
          ))}
        </div>
      </Section>

      <Section title="Preferences">
        <div className="card">
          <Setting name="theme" label="Theme" hint="Light, dark, or as your system is.">
            {(binding) => <Radios look="segmented" value={theme} options={optionsOf(THEMES)} {...binding} />}
          </Setting>
          <Setting
            name="tools.limit_results"
            label="Limit long results"
            hint="Saves context. The model is told how to read on."
          >
            {(binding) => <Toggle value={limitResults} {...binding} />}
          </Setting>
          <Setting name="tools.cache" label={CACHE.label} hint={CACHE.hint}>
            {(binding) => <Toggle value={cache} {...binding} />}
          </Setting>
          <ToolSearch />
          <div className="card-row">
            <div className="grow">
              Settings file
              <small>{path}</small>
            </div>
            <Button small onClick={() => void attempt(request('settings.openFile'))}>
              Open the file
            </Button>
          </div>
        </div>
      </Section>
    </>
  );
}
