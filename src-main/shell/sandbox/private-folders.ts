import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceKey } from '#main/store/home.ts';

/** A workspace's own temporary and cache folders, shared by its commands and by nothing else. */
export interface PrivateFolders {
  tmp: string;
  cache: string;
  dryRuns: string;
  /** An empty file, and one that cannot be opened, to stand in for hidden ones. */
  blank: string;
  sealed: string;
}

/** Makes what is missing, and notes the use, which keeps them from being pruned. */
export function privateFolders(home: string, workspace: string): PrivateFolders {
  const at = (name: string): string => join(home, 'sandbox', workspaceKey(workspace), name);
  const folders = { tmp: at('tmp'), cache: at('cache'), dryRuns: at('dry-runs') };
  const files = { blank: at('blank'), sealed: at('sealed') };
  for (const folder of Object.values(folders))
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!existsSync(files.blank)) writeFileSync(files.blank, '');
  if (!existsSync(files.sealed)) writeFileSync(files.sealed, '', { mode: 0 });
  writeFileSync(at('used'), '');
  return { ...folders, ...files };
}
