// What the first screen knows of the code pane. The pane itself is loaded when it first opens.
import { create } from 'zustand';

export type PaneTab = 'files' | 'changes';

interface PaneState {
  /** Unset while the pane is closed. */
  tab?: PaneTab;
  /** A file for the editor to take up, once it has loaded. */
  wanted?: { path: string; line?: number };
}

export const usePane = create<PaneState>(() => ({}));

export function showPane(tab: PaneTab): void {
  usePane.setState({ tab });
}

/** `path` is absolute, or relative to the workspace. */
export function openFile(path: string, line?: number): void {
  usePane.setState({ tab: 'files', wanted: { path, line } });
}
