import type { ReactNode } from 'react';
import { useSettings } from '#renderer/state/app.ts';
import { optionsOf } from '#renderer/tools/labels.ts';
import { Radios } from '#renderer/ui/choices.tsx';
import { Setting } from './Setting.tsx';
import { Typed } from './ShellSettings.tsx';

const KEY = 'tools.enable_tool_search';

const WHEN = { never: { label: 'Never' }, auto: { label: 'Auto' }, always: { label: 'Always' } };
const HINTS = {
  never: 'The model is told of every tool, in every request.',
  auto: 'The model is told of every tool, until they take too much of its context.',
  always: 'A chat starts with the core tools, and the model finds the rest.',
};
const VALUES = { never: false, auto: 'auto', always: true };

const readPercent = (typed: string): string => (typed.trim() ? `auto:${typed.trim()}` : 'auto');

export function ToolSearch(): ReactNode {
  const { toolSearch } = useSettings();
  const when = typeof toolSearch === 'string' ? 'auto' : toolSearch ? 'always' : 'never';
  return (
    <>
      <Setting name={KEY} label="Load tools on demand" hint={HINTS[when]}>
        {({ onChange, ...binding }) => (
          <Radios
            look="segmented"
            value={when}
            options={optionsOf(WHEN)}
            onChange={(next) => onChange(VALUES[next])}
            {...binding}
          />
        )}
      </Setting>
      {typeof toolSearch === 'string' && (
        <Setting name={KEY} label="Room for tools" hint="In percent of the context window.">
          {(binding) => (
            <Typed
              className="typed-number"
              saved={toolSearch.split(':')[1] ?? '10'}
              read={readPercent}
              {...binding}
            />
          )}
        </Setting>
      )}
    </>
  );
}
