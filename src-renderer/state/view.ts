// Where the user is in the window, and the ways to go elsewhere.
import { create } from 'zustand';
import type { ChatSummary } from '#preload/chats.ts';
import type { Mode } from '#preload/policy.ts';
import { findChat, useApp } from './app.ts';
import { request } from './bridge.ts';
import { focusComposer } from './drafts.ts';
import { attempt } from './toasts.ts';
import { loadTranscript } from './transcript.ts';

export type Screen = 'chat' | 'activity' | 'settings' | 'welcome';
export type SettingsTab = 'general' | 'models' | 'tools' | 'web' | 'mcp' | 'plugins';

interface View {
  screen: Exclude<Screen, 'welcome'>;
  settingsTab: SettingsTab;
  /** Absent for a new chat, which exists only once its first message is sent. */
  chatId?: string;
  newChatMode: Mode;
  /** `offered` lasts until a model is set; `begun` until the user is through with it. */
  firstRun: 'offered' | 'begun' | 'over';
  paletteOpen: boolean;
}

const REOPEN_WITHIN_MS = 12 * 60 * 60 * 1000;

export const useView = create<View>(() => ({
  screen: 'chat',
  settingsTab: 'general',
  newChatMode: 'build',
  firstRun: 'offered',
  paletteOpen: false,
}));

export function useScreen(): Screen {
  // A broken file hides the model that it may well name, and first run could save nothing.
  const lacksModel = useApp(
    ({ settings }) => !settings.model && settings.problems.every(({ severity }) => severity !== 'error'),
  );
  return useView(({ screen, firstRun }) =>
    screen === 'chat' && (firstRun === 'begun' || (firstRun === 'offered' && lacksModel))
      ? 'welcome'
      : screen,
  );
}

export function useActiveChat(): ChatSummary | undefined {
  const chatId = useView((view) => view.chatId);
  return useApp(({ chats }) => chats.find(({ id }) => id === chatId));
}

export function useMode(): Mode {
  const newChatMode = useView((view) => view.newChatMode);
  return useActiveChat()?.mode ?? newChatMode;
}

export function setMode(mode: Mode): void {
  const { chatId } = useView.getState();
  if (chatId) void attempt(request('chats.update', { chatId, mode }));
  else useView.setState({ newChatMode: mode });
}

export function selectChat(chatId: string | undefined): void {
  if (chatId === useView.getState().chatId) return;
  useView.setState({ chatId });
  void loadTranscript(chatId);
}

/** Picks up where the user left off, if that was lately. */
export function selectRecentChat(): void {
  const [latest] = useApp.getState().chats;
  selectChat(latest && Date.now() - latest.updatedAt < REOPEN_WITHIN_MS ? latest.id : undefined);
}

export function openChat(chatId: string | undefined): void {
  selectChat(chatId);
  useView.setState({ screen: 'chat', firstRun: 'over' });
  focusComposer();
}

export function newChat(): void {
  openChat(undefined);
}

/** Opens a chat of any workspace. */
export async function revealChat(chatId: string): Promise<void> {
  openChat(chatId);
  if (findChat(chatId)) return;
  const { chat } = await request('chats.read', { chatId });
  await request('workspace.open', { path: chat.workspace });
}

export function openSettings(settingsTab = useView.getState().settingsTab): void {
  useView.setState({ screen: 'settings', settingsTab });
}

export function openActivity(): void {
  useView.setState({ screen: 'activity' });
}

export function closeSettings(): void {
  useView.setState({ screen: 'chat' });
}

async function pickWorkspace(): Promise<void> {
  const path = await request('app.pickFolder');
  if (path) await request('workspace.open', { path });
}

export function openFolder(): void {
  void attempt(pickWorkspace());
}
