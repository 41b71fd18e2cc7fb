// The list of tools that the catalog and the popover share.
import './tools.css';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Level, ToolInfo } from '#preload/policy.ts';
import { useSettings } from '#renderer/state/app.ts';
import { showToast } from '#renderer/state/toasts.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Radios } from '#renderer/ui/choices.tsx';
import { matches } from '#renderer/ui/matches.ts';
import { Menu, MenuItem } from '#renderer/ui/Menu.tsx';
import { Empty } from '#renderer/ui/Status.tsx';
import { LEVELS, optionsOf } from './labels.ts';
import { levelKey, saveLevels } from './levels.ts';

export function useFoundTools(query: string): ToolInfo[] {
  return useSettings().tools.filter(({ name, category, description }) =>
    matches(query, name, category, description),
  );
}

export function LevelControl({ tool: { name, level, drift } }: { tool: ToolInfo }): ReactNode {
  const overridden = useSettings().overridden.includes(levelKey(name));

  function choose(next: Level): Promise<boolean> {
    if (drift && next === 'full')
      showToast({
        tone: 'error',
        text: `${drift.reason}. It asks until you accept that in Settings > Tools.`,
      });
    return saveLevels([[name, next]]);
  }

  return (
    <>
      {overridden && <span className="chip">set by the environment</span>}
      <Radios
        look="segmented"
        label={name}
        value={level}
        options={optionsOf(LEVELS)}
        disabled={overridden}
        onChange={choose}
      />
    </>
  );
}

export function SetAll({ tools, group }: { tools: ToolInfo[]; group: string }): ReactNode {
  return (
    <Menu
      align="end"
      trigger={
        <Button look="quiet" small aria-label={`Set all ${group}`} disabled={tools.length === 0}>
          {group === 'shown' ? 'Set all shown' : 'Set all'}
          <ChevronDown />
        </Button>
      }
    >
      {optionsOf(LEVELS).map(({ value, label }) => (
        <MenuItem key={value} onSelect={() => void saveLevels(tools.map(({ name }) => [name, value]))}>
          {label}
        </MenuItem>
      ))}
      <MenuItem onSelect={() => void saveLevels(tools.map(({ name }) => [name, null]))}>Defaults</MenuItem>
    </Menu>
  );
}

export function ToolGroups({
  tools,
  children,
}: {
  tools: ToolInfo[];
  children: (tool: ToolInfo) => ReactNode;
}): ReactNode {
  if (tools.length === 0) return <Empty>No tool matches. Try a shorter word.</Empty>;
  return Array.from(
    Map.groupBy(tools, ({ category, group }) => (group ? `${group} · ${category}` : category)),
    ([category, members]) => (
      <div key={category} className="tool-group">
        <div className="row">
          <h3 className="grow">{category}</h3>
          <SetAll tools={members} group={`in ${category}`} />
        </div>
        <ul>
          {members.map((tool) => (
            <li key={tool.name}>{children(tool)}</li>
          ))}
        </ul>
      </div>
    ),
  );
}
