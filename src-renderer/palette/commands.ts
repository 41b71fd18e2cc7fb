import type { ChatSummary } from '#preload/chats.ts';
import { showPane, startQuickOpen, togglePane } from '#renderer/code/pane.ts';
import { PANE_TAB_NAMES, PANE_TABS } from '#renderer/code/tabs.ts';
import { saveSettings, shortcut } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { stopTurn } from '#renderer/state/sending.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { newChat, openActivity, openFolder, openSettings, setMode } from '#renderer/state/view.ts';
import { MODES, optionsOf } from '#renderer/tools/labels.ts';

export interface PaletteCommand {
  /** Needed where titles can repeat. */
  id?: string;
  title: string;
  keys?: string;
  run: () => void;
}

export function commandsFor(chat: ChatSummary | undefined): PaletteCommand[] {
  return [
    { title: 'New chat', keys: shortcut('N'), run: newChat },
    ...(chat?.running ? [{ title: 'Stop this turn', run: () => stopTurn(chat.id) }] : []),
    { title: 'Open folder…', keys: shortcut('O'), run: openFolder },
    { title: 'Go to file…', keys: shortcut('P'), run: startQuickOpen },
    { title: 'Show or hide the code pane', keys: shortcut('B'), run: togglePane },
    ...PANE_TAB_NAMES.map((name) => ({ title: `Pane: ${PANE_TABS[name].label}`, run: () => showPane(name) })),
    { title: 'Activity', run: openActivity },
    { title: 'Settings: General', keys: shortcut(','), run: () => openSettings('general') },
    { title: 'Settings: Models', run: () => openSettings('models') },
    { title: 'Settings: Tools and rules', run: () => openSettings('tools') },
    { title: 'Settings: Web search', run: () => openSettings('web') },
    { title: 'Settings: MCP servers', run: () => openSettings('mcp') },
    { title: 'Open the settings file', run: () => void attempt(request('settings.openFile')) },
    ...optionsOf(MODES).map(({ value, label }) => ({ title: `Mode: ${label}`, run: () => setMode(value) })),
    ...['system', 'light', 'dark'].map((theme) => ({
      title: `Theme: ${theme}`,
      run: () => void saveSettings({ theme }),
    })),
  ];
}
