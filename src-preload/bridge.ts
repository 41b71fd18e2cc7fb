// All that the renderer knows of the main process.
import type { ActivityFilter, ActivityPage, ActivityRange, Suggestion } from './activity.ts';
import type { BrowserRequests } from './browser.ts';
import type { CallDetail, FileDiff } from './calls.ts';
import type { ChangedFile, ChangeSelection, CheckpointSummary, UndoRequest, UndoResult } from './changes.ts';
import type { ChatEvent, ChatSummary, Entry } from './chats.ts';
import type { FileRequests, FilesEvent } from './files.ts';
import type { McpEvent, McpRequests } from './mcp.ts';
import type { Explanation, Mode, Rule } from './policy.ts';
import type { ApprovalAnswer, Prompt } from './prompts.ts';
import type { LocalServer, ModelInfo, PluginInfo, SettingsChanges, SettingsView } from './settings.ts';
import type { ShellRequests } from './shell.ts';
import type { TerminalEvent, TerminalRequests } from './terminal.ts';
import type { SearchProviderName } from './web.ts';

export interface WorkspaceView {
  path: string;
  name: string;
  /** No project is open: this is Sluice's own scratch folder. */
  scratch: boolean;
}

export interface Snapshot {
  platform: string;
  workspace: WorkspaceView;
  settings: SettingsView;
  /** The workspace's chats, newest first. */
  chats: ChatSummary[];
  prompts: Prompt[];
}

/** A request that fails rejects with an Error whose message is fit to show. */
export interface Requests
  extends McpRequests, BrowserRequests, FileRequests, ShellRequests, TerminalRequests {
  'app.snapshot': () => Snapshot;
  /** Opens an http, https or mailto address in the user's own browser. */
  'app.openLink': (request: { url: string }) => void;
  'app.copy': (request: { text: string }) => void;
  /** The system's folder dialog. Null if the user closed it. */
  'app.pickFolder': () => string | null;

  /** A `workspace` event follows. Turns in the earlier workspace go on. */
  'workspace.open': (request: { path: string }) => void;

  /** Searches the titles and messages of the workspace's chats. */
  'chats.search': (request: { query: string }) => ChatSummary[];
  /** Holds all that earlier events told; later events apply on top. */
  'chats.read': (request: { chatId: string }) => { chat: ChatSummary; entries: Entry[] };
  /** Starts a turn, in a new chat if `chatId` is absent. Fails while that chat is running. */
  'chats.send': (request: { chatId?: string; text: string; mode: Mode }) => ChatSummary;
  /** Goes on after a notice, with no new message. */
  'chats.resume': (request: { chatId: string }) => void;
  /** Settles once the turn has ended. */
  'chats.stop': (request: { chatId: string }) => void;
  'chats.update': (request: { chatId: string; title?: string; mode?: Mode }) => void;
  'chats.delete': (request: { chatId: string }) => void;
  /** Rules granted for single chats of the workspace. */
  'chats.rules': () => { chatId: string; title: string; rule: Rule }[];

  'calls.detail': (request: { callId: string }) => CallDetail;
  'calls.stop': (request: { callId: string }) => void;

  /** The chat's calls that have a checkpoint, oldest first. */
  'changes.checkpoints': (request: { chatId: string }) => CheckpointSummary[];
  'changes.files': (selection: ChangeSelection) => ChangedFile[];
  'changes.diff': (selection: ChangeSelection & { path: string }) => FileDiff;
  /** Fails while the chat is running. */
  'changes.apply': (request: UndoRequest) => UndoResult;

  'activity.page': (request: { filter: ActivityFilter } & ActivityRange) => ActivityPage;
  /** Differs once any Sluice process may have added to the record. Cheap enough to poll. */
  'activity.version': () => string;
  /** Asks where to save JSON Lines. Null if the user closed the dialog. */
  'activity.export': (request: { filter: ActivityFilter }) => { path: string; count: number } | null;
  /** Where the rule that decided a call is now. */
  'activity.findRule': (request: { rule: Rule; chatId?: string }) => 'settings' | 'chat' | 'gone';
  'activity.suggestions': () => Suggestion[];
  'activity.dismiss': (request: { tool: string; folder: string }) => void;

  /** After "always", gives what was saved and an id to take it back with. A prompt that is gone is ignored. */
  'prompts.answer': (request: {
    promptId: string;
    answer: ApprovalAnswer;
  }) => { grantId: string; saves: string } | null;
  /** Answers a question; null declines to. */
  'prompts.reply': (request: { promptId: string; text: string | null }) => void;
  'grants.revoke': (request: { grantId: string }) => void;

  'settings.change': (request: { changes: SettingsChanges }) => void;
  'settings.openFile': () => void;
  'settings.secretStore': () => 'keychain' | 'file';
  /** Adds, removes, or with both replaces a rule: in the settings file, or in a chat's own rules. */
  'rules.change': (request: { remove?: Rule; add?: Rule; chatId?: string }) => void;
  'folders.trust': (request: { path: string; trusted: boolean }) => void;
  /** `args` is JSON text. */
  'policy.explain': (request: { tool: string; args: string; mode: Mode }) => Explanation;

  /** Reads their manifests, and runs none of their code. */
  'plugins.list': () => { folder: string; plugins: PluginInfo[] };
  'plugins.enable': (request: { name: string; enabled: boolean }) => void;

  /** Asks a saved provider for its models, which also tests its address and key. */
  'models.list': (request: { provider: string }) => ModelInfo[];
  'models.findLocal': () => LocalServer[];
  /** Makes one search with the saved key and address, and gives the number of results. */
  'search.test': (request: { provider: SearchProviderName }) => number;
}

export type RequestName = keyof Requests;

export type AppEvent =
  | ChatEvent
  | FilesEvent
  | McpEvent
  | TerminalEvent
  | { type: 'settings'; settings: SettingsView }
  /** Everything that waits for the user, in any chat or workspace, oldest first. */
  | { type: 'prompts'; prompts: Prompt[] }
  | { type: 'workspace'; workspace: WorkspaceView; chats: ChatSummary[] }
  /**
   * Checkpoints were made, undone or redone; a rule or level changed, a chat's own included; a background
   * command started or ended; or a browser tab changed.
   */
  | { type: 'revised'; subject: 'checkpoints' | 'permissions' | 'background' | 'browser' }
  /** From the native menu or a notification. */
  | { type: 'command'; command: 'new-chat' | 'open-folder' | 'settings' }
  | { type: 'show-chat'; chatId: string };

export type Reply = { value: unknown } | { error: string };

export interface Bridge {
  request<Name extends RequestName>(
    name: Name,
    ...payload: Parameters<Requests[Name]>
  ): Promise<ReturnType<Requests[Name]>>;
  /** Returns the function that stops listening. */
  listen(listener: (event: AppEvent) => void): () => void;
  /** Where a dropped file is on disk. Empty if it is not. */
  pathOf(file: File): string;
}

export const REQUEST_CHANNEL = 'sluice:request';
export const EVENT_CHANNEL = 'sluice:event';
