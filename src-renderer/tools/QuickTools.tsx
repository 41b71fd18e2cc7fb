import { useState, type ReactNode } from 'react';
import { saveSettings, useSettings } from '#renderer/state/app.ts';
import { openSettings } from '#renderer/state/view.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Toggle } from '#renderer/ui/choices.tsx';
import { SearchField, focusOnMount } from '#renderer/ui/fields.tsx';
import { plural } from '#renderer/ui/format.ts';
import { SearchChoice } from '#renderer/web/SearchChoice.tsx';
import { CACHE } from './labels.ts';
import { Presets } from './Presets.tsx';
import { useRules } from './rules.ts';
import { LevelControl, SetAll, ToolGroups, useFoundTools } from './ToolGroups.tsx';

/** The contents of the composer's popover. */
export function QuickTools({ onLeave }: { onLeave: () => void }): ReactNode {
  const [query, setQuery] = useState('');
  const tools = useFoundTools(query);
  const { rules } = useRules();
  const { cache, overridden } = useSettings();

  function openCatalog(): void {
    onLeave();
    openSettings('tools');
  }

  return (
    <>
      <SearchField ref={focusOnMount} label="Search tools" value={query} onChange={setQuery} />
      <div className="quick-tools-list">
        {!query && <Presets look="compact" />}
        <ToolGroups tools={tools}>
          {(tool) => {
            const count = rules.filter(({ rule }) => rule.tool === tool.name).length;
            return (
              <div className="row">
                <code className="grow truncate" title={tool.description}>
                  {tool.name.replace(`mcp__${tool.group}__`, '')}
                </code>
                {tool.drift && (
                  <span className="chip waiting" title={tool.drift.reason}>
                    changed
                  </span>
                )}
                {count > 0 && <span className="chip">{plural(count, 'rule')}</span>}
                <LevelControl tool={tool} />
              </div>
            );
          }}
        </ToolGroups>
      </div>
      <div className="quick-tools-setting row">
        <span className="grow">Search provider</span>
        <SearchChoice />
      </div>
      <div className="quick-tools-setting row" title={CACHE.hint}>
        <span className="grow">{CACHE.label}</span>
        <Toggle
          label={CACHE.label}
          value={cache}
          disabled={overridden.includes('tools.cache')}
          onChange={(value) => saveSettings({ 'tools.cache': value })}
        />
      </div>
      <div className="quick-tools-foot row">
        <Button look="quiet" small onClick={openCatalog}>
          Open the catalog
        </Button>
        <SetAll tools={tools} group="shown" />
      </div>
    </>
  );
}
