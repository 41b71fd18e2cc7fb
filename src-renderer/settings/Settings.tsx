import './settings.css';
import { Tabs } from 'radix-ui';
import type { ComponentType, ReactNode } from 'react';
import { McpSettings } from '#renderer/mcp/McpSettings.tsx';
import { openSettings, useView, type SettingsTab } from '#renderer/state/view.ts';
import { Catalog } from '#renderer/tools/Catalog.tsx';
import { focusOnMount } from '#renderer/ui/fields.tsx';
import { WebSettings } from '#renderer/web/WebSettings.tsx';
import { General } from './General.tsx';
import { Models } from './Models.tsx';
import { Plugins } from './Plugins.tsx';
import { useEscapeToChat } from './use-escape-to-chat.ts';

const TABS: { value: SettingsTab; label: string; Panel: ComponentType }[] = [
  { value: 'general', label: 'General', Panel: General },
  { value: 'models', label: 'Models', Panel: Models },
  { value: 'tools', label: 'Tools', Panel: Catalog },
  { value: 'web', label: 'Web', Panel: WebSettings },
  { value: 'mcp', label: 'MCP', Panel: McpSettings },
  { value: 'plugins', label: 'Plugins', Panel: Plugins },
];

export function Settings(): ReactNode {
  const tab = useView((view) => view.settingsTab);
  useEscapeToChat();

  return (
    <Tabs.Root className="settings" value={tab} onValueChange={(value) => openSettings(value as SettingsTab)}>
      <div className="settings-tabs">
        <Tabs.List className="column" aria-label="Sections">
          {TABS.map(({ value, label }) => (
            <Tabs.Trigger key={value} ref={value === tab ? focusOnMount : undefined} value={value}>
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </div>
      {TABS.map(({ value, Panel }) => (
        <Tabs.Content key={value} value={value} className="page">
          <div className="column">
            <Panel />
          </div>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
