import { hash } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Creates Sluice's home if need be, private to the user, and returns its real path. */
export function openHome(path = process.env.SLUICE_HOME || join(homedir(), '.sluice')): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return realpathSync.native(path);
}

/** The name of a workspace's own folder, wherever the home keeps one for each. */
export function workspaceKey(workspace: string): string {
  return hash('sha256', workspace).slice(0, 16);
}

/** Where a chat or a job keeps files that are no part of a project. Made on first use. */
export function artifactsFolder(home: string, runId: string): string {
  return join(home, 'workspace', 'runs', runId);
}

/** The workspace in use when no project is open. */
export function scratchWorkspace(home: string): string {
  const path = join(home, 'workspace');
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return realpathSync.native(path);
}
