import './web.css';
import type { ReactNode } from 'react';
import { saveSettings, useSettings } from '#renderer/state/app.ts';

const KEY = 'tools.web.provider';

export function SearchChoice(): ReactNode {
  const { search, overridden } = useSettings();
  return (
    <select
      className="input search-choice"
      aria-label="Search provider"
      value={search.choice}
      disabled={overridden.includes(KEY)}
      onChange={(event) => void saveSettings({ [KEY]: event.target.value })}
    >
      <option value="auto">Auto</option>
      {search.providers.map(({ name, title, needs, from }) => (
        <option key={name} value={name}>
          {needs && !from ? `${title} (no ${needs})` : title}
        </option>
      ))}
    </select>
  );
}
