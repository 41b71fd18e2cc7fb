import type { ReactNode } from 'react';
import type { ActivityFilter } from '#preload/activity.ts';
import { useApp, useSettings } from '#renderer/state/app.ts';

const OUTCOMES: Record<NonNullable<ActivityFilter['status']>, string> = {
  ok: 'Done',
  error: 'Failed',
  refused: 'Refused',
  cancelled: 'Cancelled',
  interrupted: 'Interrupted',
  unfinished: 'Under way',
};

const DECIDERS: Record<NonNullable<ActivityFilter['decidedBy']>, string> = {
  user: 'Your answer',
  level: 'A level',
  rule: 'A rule',
  mode: 'The mode',
  boundary: 'The boundary',
  protection: 'A protection',
  guard: 'A guard',
  settings: 'Broken settings',
};

/** No chat has this id. */
const EVERYWHERE = '*';

interface ChoiceProps {
  label: string;
  /** The label of no choice. */
  any: string;
  value: string | undefined;
  options: [value: string, label: string][];
  onChange: (value: string | undefined) => void;
}

function Choice({ label, any, value = '', options, onChange }: ChoiceProps): ReactNode {
  return (
    <select
      className="input"
      aria-label={label}
      data-chosen={value !== ''}
      value={value}
      onChange={(event) => onChange(event.target.value || undefined)}
    >
      {[['', any], ...options].map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Filters({
  filter,
  onChange,
}: {
  filter: ActivityFilter;
  onChange: (filter: ActivityFilter) => void;
}): ReactNode {
  const workspace = useApp((app) => app.workspace.path);
  const chats = useApp((app) => app.chats);
  const tools = useSettings().tools.map(({ name }) => name);
  const bind = (key: 'tool' | 'status' | 'decidedBy'): Pick<ChoiceProps, 'value' | 'onChange'> => ({
    value: filter[key],
    onChange: (value) => onChange({ ...filter, [key]: value }),
  });
  return (
    <div className="activity-filters">
      <Choice
        label="Workspace or chat"
        any="This workspace"
        value={filter.workspace ? filter.chatId : EVERYWHERE}
        options={[
          [EVERYWHERE, 'All workspaces'],
          ...chats.map(({ id, title }): [string, string] => [id, `Chat: ${title}`]),
        ]}
        onChange={(chatId) =>
          onChange({
            ...filter,
            ...(chatId === EVERYWHERE ? { workspace: undefined, chatId: undefined } : { workspace, chatId }),
          })
        }
      />
      <Choice
        label="Tool"
        any="Any tool"
        options={tools.toSorted().map((name) => [name, name])}
        {...bind('tool')}
      />
      <Choice label="Outcome" any="Any outcome" options={Object.entries(OUTCOMES)} {...bind('status')} />
      <Choice
        label="Decided by"
        any="Any decider"
        options={Object.entries(DECIDERS)}
        {...bind('decidedBy')}
      />
    </div>
  );
}
