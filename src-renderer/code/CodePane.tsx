import './code.css';
import { PanelRightClose } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { useApp } from '#renderer/state/app.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { ErrorBoundary } from '#renderer/ui/ErrorBoundary.tsx';
import { Failure } from '#renderer/ui/Status.tsx';
import { closePane, showPane, usePane } from './pane.ts';
import { Resizer } from './Resizer.tsx';
import { PANE_TABS, type PaneTab } from './tabs.ts';

export function CodePane(): ReactNode {
  const tab = usePane((pane) => pane.tab);
  const width = usePane((pane) => pane.width);
  const workspace = useApp((app) => app.workspace.path);
  return (
    <Tabs.Root
      asChild
      value={tab}
      onValueChange={(name) => usePane.setState({ tab: name as PaneTab, focusWanted: false })}
    >
      <aside className="code-pane" aria-label="Code pane" style={{ width }}>
        <Resizer />
        <div className="pane-bar row">
          <Tabs.List className="grow" aria-label="Code pane">
            {Object.entries(PANE_TABS).map(([name, { label, Badge }]) => (
              // Arrow keys only pass through a tab; a click or Enter also hands its view the focus.
              <Tabs.Trigger key={name} value={name} onClick={() => showPane(name as PaneTab)}>
                {label} {Badge && <Badge />}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <IconButton icon={PanelRightClose} label="Hide the pane" onClick={closePane} />
        </div>
        {Object.entries(PANE_TABS).map(([name, { View }]) => (
          <Tabs.Content key={name} value={name} className="pane-content" tabIndex={-1}>
            <ErrorBoundary key={workspace} fallback={(message) => <Failure message={message} />}>
              <View />
            </ErrorBoundary>
          </Tabs.Content>
        ))}
      </aside>
    </Tabs.Root>
  );
}
