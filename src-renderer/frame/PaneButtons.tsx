import type { ReactNode } from 'react';
import { closePane, showPane, usePane } from '#renderer/code/pane.ts';
import { PANE_TAB_NAMES, PANE_TABS } from '#renderer/code/tabs.ts';
import { Button } from '#renderer/ui/Button.tsx';

export function PaneButtons(): ReactNode {
  const shown = usePane((pane) => pane.tab);
  return (
    <div className="pane-buttons row">
      {PANE_TAB_NAMES.map((name) => {
        const { label, icon, Badge } = PANE_TABS[name];
        return (
          <Button
            key={name}
            look="quiet"
            small
            icon={icon}
            title={label}
            aria-label={`${label} pane`}
            aria-pressed={name === shown}
            onClick={() => (name === shown ? closePane() : showPane(name))}
          >
            <span>{label}</span>
            {Badge && <Badge />}
          </Button>
        );
      })}
    </div>
  );
}
