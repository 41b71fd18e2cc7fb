import './tools.css';
import { ArrowRight, Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Preset, PresetName } from '#preload/policy.ts';
import { useSettings } from '#renderer/state/app.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { LEVELS } from './labels.ts';
import { saveLevels } from './levels.ts';

function PresetPreview({ preset: { title, description, changes } }: { preset: Preset }): ReactNode {
  return (
    <section className="preset-preview" aria-label={`What ${title} changes`}>
      <p className="muted">{description}</p>
      {changes.length > 0 && (
        <ul>
          {changes.map(({ tool, from, to }) => (
            <li key={tool} className="row">
              <code className="grow">{tool}</code>
              <span className="muted">{LEVELS[from].label}</span>
              <ArrowRight aria-label="becomes" />
              <strong>{LEVELS[to].label}</strong>
            </li>
          ))}
        </ul>
      )}
      <div className="row end">
        <Button
          look={changes.length > 0 ? 'primary' : 'quiet'}
          small
          icon={changes.length > 0 ? undefined : Check}
          aria-disabled={changes.length === 0}
          onClick={() => changes.length > 0 && void saveLevels(changes.map(({ tool, to }) => [tool, to]))}
        >
          {changes.length > 0 ? `Apply ${title}` : 'In force'}
        </Button>
      </div>
    </section>
  );
}

/** Choosing a preset only shows what it would change; applying it is a second step. */
export function Presets({ look }: { look: 'cards' | 'compact' }): ReactNode {
  const { presets } = useSettings();
  const [chosen, setChosen] = useState<PresetName>();
  const preset = presets.find(({ name }) => name === chosen);
  return (
    <div className={`presets ${look}`}>
      <div className="preset-buttons">
        {look === 'compact' && <small>Presets</small>}
        {presets.map(({ name, title, description }) => (
          <div key={name} className="preset">
            <Button
              small
              aria-expanded={name === chosen}
              onClick={() => setChosen(name === chosen ? undefined : name)}
            >
              {title}
            </Button>
            {look === 'cards' && <small>{description}</small>}
          </div>
        ))}
      </div>
      {preset && <PresetPreview preset={preset} />}
    </div>
  );
}
