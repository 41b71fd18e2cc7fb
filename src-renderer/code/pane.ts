// What the first screen knows of the code pane. The pane itself is loaded when it first opens.
import { create } from 'zustand';
import { focusComposer } from '#renderer/state/drafts.ts';
import type { PaneTab } from './tabs.ts';

interface PaneState {
  /** Unset while the pane is closed. */
  tab?: PaneTab;
  /** In pixels, once the user has chosen one. */
  width?: number;
  treeHidden?: boolean;
  /** A file for the editor to take up, once it has loaded. */
  wanted?: { path: string; line?: number };
  quickOpen?: boolean;
  /** The user asked for the tab, as opposed to its being put back at launch. For the view to take up. */
  focusWanted?: boolean;
}

const STORED = 'code-pane';

export const usePane = create<PaneState>(() => ({}));

/** Puts the pane back as it was left, and remembers it from here on. Returns the function that stops that. */
export function rememberPane(): () => void {
  usePane.setState(JSON.parse(localStorage.getItem(STORED) ?? '{}') as PaneState);
  return usePane.subscribe(({ tab, width, treeHidden }) =>
    localStorage.setItem(STORED, JSON.stringify({ tab, width, treeHidden })),
  );
}

export function showPane(tab: PaneTab): void {
  usePane.setState({ tab, focusWanted: true });
}

export function closePane(): void {
  if (document.activeElement?.closest('.code-pane')) focusComposer();
  usePane.setState({ tab: undefined, focusWanted: false });
}

export function togglePane(): void {
  if (usePane.getState().tab) closePane();
  else showPane('files');
}

/** `path` is absolute, or relative to the workspace. */
export function openFile(path: string, line?: number): void {
  usePane.setState({ tab: 'files', wanted: { path, line } });
}

export function startQuickOpen(): void {
  usePane.setState({ quickOpen: true });
}
