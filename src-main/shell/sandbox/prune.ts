// Keeps the workspaces' private folders from growing without end.
import { mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { newId } from '#main/common/ids.ts';
import { peek } from '#main/workspace/locate.ts';
import { findSystemProgram } from '../environment.ts';
import { startProcess } from '../process.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const TEMPORARY_FOR_MS = 7 * DAY_MS;
const UNUSED_FOR_MS = 30 * DAY_MS;
const MAX_KILOBYTES = 4 * 2 ** 20;
const CAPPED = ['tmp', 'cache'];

const ageOf = (path: string): number => Date.now() - (peek(path)?.mtimeMs ?? Date.now());

const childrenOf = (folder: string): string[] =>
  peek(folder)?.isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : [];

/** Marks a folder that was too large when it was last measured. */
const markOf = (folder: string): string => `${folder}.full`;

function outputOf(name: string, args: string[], signal?: AbortSignal): Promise<string> {
  return text(startProcess(findSystemProgram(name) ?? name, args, { signal }).stdout);
}

/** Commands, and the kernel's overlays, leave folders that not even their owner may change. */
export async function removeTree(folder: string, signal?: AbortSignal): Promise<void> {
  await outputOf('chmod', ['-R', 'u+rwX', folder], signal);
  await outputOf('rm', ['-rf', folder], signal);
}

function expiredIn(root: string): string[] {
  const unusedFor = ageOf(join(root, 'used'));
  if (unusedFor > UNUSED_FOR_MS) return [root];
  // Another Sluice may be working there.
  if (unusedFor < HOUR_MS) return [];
  return [
    ...CAPPED.map((name) => join(root, name))
      .filter((folder) => peek(markOf(folder)))
      .flatMap((folder) => [folder, markOf(folder)]),
    ...childrenOf(join(root, 'tmp')).filter((path) => ageOf(path) > TEMPORARY_FOR_MS),
    ...childrenOf(join(root, 'dry-runs')),
  ];
}

/**
 * Moves what has expired out of every command's reach before it returns. Deleting that, and measuring the
 * rest for next time, go on in the background.
 */
export async function prune(home: string, signal?: AbortSignal, maxKilobytes = MAX_KILOBYTES): Promise<void> {
  const trash = join(home, 'sandbox', 'trash');
  const roots = childrenOf(join(home, 'sandbox')).filter((path) => path !== trash);
  for (const path of roots.flatMap(expiredIn)) {
    try {
      mkdirSync(trash, { recursive: true, mode: 0o700 });
      renameSync(path, join(trash, newId()));
    } catch {
      // It went with its folder, or another Sluice took it.
    }
  }
  if (peek(trash)) await removeTree(trash, signal);

  const folders = roots.flatMap((root) => CAPPED.map((name) => join(root, name)));
  for (const folder of folders.filter((path) => peek(path))) {
    const kilobytes = parseInt(await outputOf('du', ['-sk', folder], signal));
    if (kilobytes > maxKilobytes) writeFileSync(markOf(folder), '');
  }
}
