import type { BrowserWindow } from 'electron';
import type { Core } from '#main/core.ts';
import type { OpenWorkspace } from '../open-workspace.ts';
import type { PromptQueue } from '../prompt-queue.ts';

/** What routes work with. */
export interface Scope {
  core: Core;
  window: BrowserWindow;
  workspace: OpenWorkspace;
  prompts: PromptQueue;
}
