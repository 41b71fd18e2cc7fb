import './frame.css';
import { useDeferredValue, useEffect, type ComponentType, type ReactNode } from 'react';
import { Announcer } from '#renderer/approval/Announcer.tsx';
import { Prompts } from '#renderer/approval/Prompts.tsx';
import { Chat } from '#renderer/chat/Chat.tsx';
import { LatestTodos } from '#renderer/chat/LatestTodos.tsx';
import { rememberPane, showPane, startQuickOpen, togglePane, usePane } from '#renderer/code/pane.ts';
import { Composer } from '#renderer/composer/Composer.tsx';
import { ProjectNotice } from '#renderer/mcp/ProjectNotice.tsx';
import { Sidebar } from '#renderer/sidebar/Sidebar.tsx';
import { useApp } from '#renderer/state/app.ts';
import { useScreen, useView, type Screen } from '#renderer/state/view.ts';
import { onDemand } from '#renderer/ui/on-demand.tsx';
import { useKeydown } from '#renderer/ui/use-keydown.ts';
import { Header } from './Header.tsx';
import { Problems } from './Problems.tsx';
import { Toasts } from './Toasts.tsx';

const SCREENS: Record<Screen, ComponentType> = {
  chat: Chat,
  activity: onDemand(async () => (await import('#renderer/activity/Activity.tsx')).Activity),
  settings: onDemand(async () => (await import('#renderer/settings/Settings.tsx')).Settings),
  welcome: onDemand(async () => (await import('#renderer/welcome/Welcome.tsx')).Welcome),
};

const Palette = onDemand(async () => (await import('#renderer/palette/Palette.tsx')).Palette);
const QuickOpen = onDemand(async () => (await import('#renderer/palette/QuickOpen.tsx')).QuickOpen);
const CodePane = onDemand(async () => (await import('#renderer/code/CodePane.tsx')).CodePane);

/** With Ctrl, or Cmd. */
const SHORTCUTS: Record<string, (() => void) | undefined> = {
  k: () => useView.setState(({ paletteOpen }) => ({ paletteOpen: !paletteOpen })),
  p: startQuickOpen,
  b: togglePane,
};

export function App(): ReactNode {
  const screen = useScreen();
  const paletteOpen = useView((view) => view.paletteOpen);
  const paneOpen = usePane((pane) => pane.tab !== undefined);
  const quickOpen = usePane((pane) => pane.quickOpen);
  const Current = SCREENS[screen];
  // At launch the composer is painted first, and the lists follow.
  const launched = useDeferredValue(true, false);

  useEffect(() => (launched ? rememberPane() : undefined), [launched]);

  useKeydown(window, (event) => {
    // With Ctrl everywhere: on a Mac, Cmd with this key changes windows.
    if (event.ctrlKey && event.code === 'Backquote' && !event.defaultPrevented) return showPane('terminal');
    // On a Mac, Ctrl with these letters moves the cursor.
    const held = useApp.getState().platform === 'darwin' ? event.metaKey : event.ctrlKey;
    const act = SHORTCUTS[event.key.toLowerCase()];
    if (!act || !held || event.altKey || event.defaultPrevented) return;
    event.preventDefault();
    act();
  });

  return (
    <div className="frame">
      <Sidebar withChats={launched} />
      <main>
        <Header />
        <Problems />
        <ProjectNotice />
        <div className="screen">
          {launched && <Current />}
          <Toasts />
        </div>
        {/* Prompts show on every screen: their keys work anywhere, and must never answer something unseen. */}
        <div className="dock column">
          {screen === 'chat' && <LatestTodos />}
          <Prompts />
          {screen === 'chat' && <Composer />}
        </div>
        <Announcer />
      </main>
      {paneOpen && <CodePane />}
      {quickOpen && <QuickOpen />}
      {paletteOpen && <Palette />}
    </div>
  );
}
