import type { ReactNode } from 'react';
import { closePane, showPane, usePane } from '#renderer/code/pane.ts';
import { PANE_TAB_NAMES, PANE_TABS } from '#renderer/code/tabs.ts';
import { Button } from '#renderer/ui/Button.tsx';

export function PaneButtons(): ReactNode {
  const shown = usePane((pane) => pane.tab);
  return (
    <div className="pane-buttons row">
      {PANE_TAB_NAMES.map((name) => (
        <Button
          key={name}
          look="quiet"
          small
          icon={PANE_TABS[name].icon}
          title={PANE_TABS[name].label}
          aria-label={`${PANE_TABS[name].label} pane`}
          aria-pressed={name === shown}
          onClick={() => (name === shown ? closePane() : showPane(name))}
        >
          <span>{PANE_TABS[name].label}</span>
        </Button>
      ))}
    </div>
  );
}
