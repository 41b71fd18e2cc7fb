import type { AppEvent } from '#preload/bridge.ts';
import { followDisk } from '#renderer/code/disk.ts';
import { useMcp } from '#renderer/mcp/servers.ts';
import { dropChat, findChat, putChat, useApp } from './app.ts';
import { request } from './bridge.ts';
import { revise } from './revisions.ts';
import { sendQueued, unqueue } from './sending.ts';
import { attempt } from './toasts.ts';
import { followTranscript } from './transcript.ts';
import {
  newChat,
  openFolder,
  openSettings,
  revealChat,
  selectChat,
  selectRecentChat,
  useView,
} from './view.ts';

const COMMANDS = { 'new-chat': newChat, 'open-folder': openFolder, settings: openSettings };

function handle(event: AppEvent): void {
  switch (event.type) {
    case 'settings':
      return useApp.setState({ settings: event.settings });
    case 'mcp':
      return useMcp.setState({ view: event.mcp });
    case 'prompts':
      return useApp.setState({ prompts: event.prompts });
    case 'workspace':
      useApp.setState({ workspace: event.workspace, chats: event.chats });
      if (!findChat(useView.getState().chatId)) selectRecentChat();
      return;
    case 'chat':
      putChat(event.chat);
      if (!event.chat.running) sendQueued(event.chat.id, event.chat.mode);
      return;
    case 'chat-deleted':
      dropChat(event.chatId);
      if (useView.getState().chatId === event.chatId) selectChat(undefined);
      return;
    case 'entry':
      // The turn ended early, so a queued message may no longer be what the user wants to say.
      if (event.entry.kind === 'notice') unqueue(event.chatId);
      return followTranscript(event);
    case 'delta':
    case 'retry':
      return followTranscript(event);
    case 'revised':
      return revise(event.subject);
    case 'files':
      return followDisk(event);
    case 'terminal-output':
    case 'terminal-ended':
      // The terminals listen for themselves, once their code has loaded.
      return;
    case 'command':
      return COMMANDS[event.command]();
    case 'show-chat':
      return void attempt(revealChat(event.chatId));
  }
}

/** Fills the stores from the main process and keeps them current. */
export async function connect(): Promise<void> {
  let early: AppEvent[] | undefined = [];
  window.sluice.listen((event) => (early ? early.push(event) : handle(event)));
  const snapshot = await request('app.snapshot');
  useApp.setState(snapshot);
  if (snapshot.settings.model) useView.setState({ firstRun: 'over' });
  selectRecentChat();
  early.forEach(handle);
  early = undefined;
}
