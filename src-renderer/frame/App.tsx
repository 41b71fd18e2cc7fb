import './frame.css';
import { useDeferredValue, type ComponentType, type ReactNode } from 'react';
import { Announcer } from '#renderer/approval/Announcer.tsx';
import { Prompts } from '#renderer/approval/Prompts.tsx';
import { Chat } from '#renderer/chat/Chat.tsx';
import { LatestTodos } from '#renderer/chat/LatestTodos.tsx';
import { Composer } from '#renderer/composer/Composer.tsx';
import { Sidebar } from '#renderer/sidebar/Sidebar.tsx';
import { useScreen, useView, type Screen } from '#renderer/state/view.ts';
import { onDemand } from '#renderer/ui/on-demand.tsx';
import { useKeydown } from '#renderer/ui/use-keydown.ts';
import { Header } from './Header.tsx';
import { Problems } from './Problems.tsx';
import { Toasts } from './Toasts.tsx';

const SCREENS: Record<Screen, ComponentType> = {
  chat: Chat,
  settings: onDemand(async () => (await import('#renderer/settings/Settings.tsx')).Settings),
  welcome: onDemand(async () => (await import('#renderer/welcome/Welcome.tsx')).Welcome),
};

const Palette = onDemand(async () => (await import('#renderer/palette/Palette.tsx')).Palette);

export function App(): ReactNode {
  const screen = useScreen();
  const paletteOpen = useView((view) => view.paletteOpen);
  const Current = SCREENS[screen];
  // At launch the composer is painted first, and the lists follow.
  const launched = useDeferredValue(true, false);

  useKeydown(window, (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== 'k') return;
    event.preventDefault();
    useView.setState({ paletteOpen: !paletteOpen });
  });

  return (
    <div className="frame">
      <Sidebar withChats={launched} />
      <main>
        <Header />
        <Problems />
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
      {paletteOpen && <Palette />}
    </div>
  );
}
