import { mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Creates Sluice's home if need be, private to the user, and returns its real path. */
export function openHome(path = process.env.SLUICE_HOME || join(homedir(), '.sluice')): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return realpathSync.native(path);
}

/** The workspace in use when no project is open. */
export function scratchWorkspace(home: string): string {
  const path = join(home, 'workspace');
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return realpathSync.native(path);
}
