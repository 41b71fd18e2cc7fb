import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { count } from '#main/common/words.ts';
import { describe, peek, type Location } from './locate.ts';
import { expectType, withFolder } from './open.ts';
import { shownBelow } from './paths.ts';

const MAX_ENTRIES = 200_000;
const ENTRIES_BETWEEN_PAUSES = 1000;

export interface Tree {
  /** The top first, and each folder before what it holds. */
  entries: Location[];
  /** Changes if any entry does. */
  digest: Buffer;
}

/** Everything at and below a path, ignored files too. Links are listed and never followed. */
export async function walkTree(top: Location, signal: AbortSignal): Promise<Tree> {
  await expectType(top, 'file', 'folder', 'link', 'special');
  const entries = [top];
  const hash = createHash('sha256').update(`${peek(top.path)?.ctimeMs}`);
  // The list grows as the loop goes down it.
  for (const folder of entries) {
    if (folder.type !== 'folder') continue;
    signal.throwIfAborted();
    await withFolder(folder.path, async (pinned) => {
      for (const name of (await readdir(pinned)).sort()) {
        const [shown, stats] = [shownBelow(folder.shown, name), peek(join(pinned, name))];
        if (!stats) throw new Error(`${shown} has just vanished, or its name is not valid UTF-8.`);
        entries.push({
          path: join(folder.path, name),
          named: join(folder.named, name),
          shown,
          ...describe(stats),
        });
        hash.update(`${shown}\0${stats.size}\0${stats.ctimeMs}\0`);
        if (entries.length > MAX_ENTRIES)
          throw new Error(
            `${top.shown} holds over ${count(MAX_ENTRIES, 'entry', 'entries')}. Take it in parts.`,
          );
        if (entries.length % ENTRIES_BETWEEN_PAUSES === 0) await setImmediate();
      }
    });
  }
  return { entries, digest: hash.digest() };
}
