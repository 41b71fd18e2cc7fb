import { AppWindow, FileDiff, Files, ListVideo, SquareTerminal, type LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import { OpenMark } from '#renderer/browser/OpenMark.tsx';
import { RunningCount } from '#renderer/commands/RunningCount.tsx';
import { onDemand } from '#renderer/ui/on-demand.tsx';

interface Tab {
  label: string;
  icon: LucideIcon;
  View: ComponentType;
  /** Stands beside the label. */
  Badge?: ComponentType;
}

function tab(
  label: string,
  icon: LucideIcon,
  load: () => Promise<ComponentType>,
  Badge?: ComponentType,
): Tab {
  return { label, icon, View: onDemand(load), Badge };
}

/** The header's buttons, the pane's tabs and the palette's commands all come from this list. */
export const PANE_TABS = {
  files: tab('Files', Files, async () => (await import('./FilesView.tsx')).FilesView),
  changes: tab('Changes', FileDiff, async () => (await import('../changes/ChangesView.tsx')).ChangesView),
  terminal: tab(
    'Terminal',
    SquareTerminal,
    async () => (await import('../terminal/TerminalView.tsx')).TerminalView,
  ),
  commands: tab(
    'Commands',
    ListVideo,
    async () => (await import('../commands/CommandsView.tsx')).CommandsView,
    RunningCount,
  ),
  browser: tab(
    'Browser',
    AppWindow,
    async () => (await import('../browser/BrowserView.tsx')).BrowserView,
    OpenMark,
  ),
};

export type PaneTab = keyof typeof PANE_TABS;

export const PANE_TAB_NAMES = Object.keys(PANE_TABS) as PaneTab[];
