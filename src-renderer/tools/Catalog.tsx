import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ToolChange } from '#renderer/mcp/ToolChange.tsx';
import { useSettings } from '#renderer/state/app.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { SearchField } from '#renderer/ui/fields.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Section } from '#renderer/ui/Section.tsx';
import { Empty, Failure } from '#renderer/ui/Status.tsx';
import { Presets } from './Presets.tsx';
import { RuleForm } from './RuleForm.tsx';
import { RuleList } from './RuleList.tsx';
import { useRules } from './rules.ts';
import { LevelControl, SetAll, ToolGroups, useFoundTools } from './ToolGroups.tsx';
import { TryCall } from './TryCall.tsx';

export function Catalog(): ReactNode {
  const [query, setQuery] = useState('');
  const [adding, setAdding] = useState<{ tool?: string }>();
  const found = useFoundTools(query);
  const names = new Set(useSettings().tools.map(({ name }) => name));
  const { rules, error, reload } = useRules();
  const general = rules.filter(({ rule }) => !names.has(rule.tool ?? ''));
  const form = <RuleForm tool={adding?.tool} onClose={() => setAdding(undefined)} />;
  const addingGeneral = adding !== undefined && !adding.tool;

  return (
    <div className="catalog">
      <Section title="Presets" hint="Choose one to see what it would change.">
        <Presets look="cards" />
      </Section>

      <Section
        title="Levels and rules"
        hint="Off hides a tool from the model. Ask waits for your answer. Full runs it."
      >
        <div className="row">
          <SearchField label="Search tools" value={query} onChange={setQuery} />
          <SetAll tools={found} group="shown" />
        </div>
        {error && <Failure message={error} onRetry={reload} />}
        <ToolGroups tools={found}>
          {(tool) => (
            <>
              <div className="card-row">
                <div className="grow">
                  <code>{tool.name}</code>
                  <small>
                    <Literal>{tool.description.replace(/\s+/g, ' ')}</Literal>
                  </small>
                </div>
                {tool.hint && (
                  <span className="chip" title="The tool’s own word, which Sluice does not rely on.">
                    says {tool.hint}
                  </span>
                )}
                <Button
                  look="quiet"
                  small
                  icon={Plus}
                  aria-label={`Add a rule for ${tool.name}`}
                  onClick={() => setAdding({ tool: tool.name })}
                >
                  Rule
                </Button>
                <LevelControl tool={tool} />
              </div>
              <ToolChange tool={tool} />
              <RuleList rules={rules.filter(({ rule }) => rule.tool === tool.name)} onChanged={reload} />
              {adding?.tool === tool.name && form}
            </>
          )}
        </ToolGroups>
      </Section>

      <Section
        title="Rules for many tools"
        hint="Where rules disagree, deny wins over ask, and ask over allow."
        action={
          <Button small icon={Plus} onClick={() => setAdding({})}>
            New rule
          </Button>
        }
      >
        <div className="card">
          <RuleList rules={general} onChanged={reload} />
          {addingGeneral && form}
          {!addingGeneral && general.length === 0 && (
            <Empty>None yet. One rule can close a folder to every tool.</Empty>
          )}
        </div>
      </Section>

      <Section title="Try a call" hint="See what Sluice would decide, and why. Nothing runs.">
        <TryCall />
      </Section>
    </div>
  );
}
