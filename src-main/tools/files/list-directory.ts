import type { Dirent } from 'node:fs';
import { opendir } from 'node:fs/promises';
import * as z from 'zod';
import { count } from '#main/common/words.ts';
import { lists } from '#main/gate/effects.ts';
import { Page } from '#main/gate/limits.ts';
import { defineTool } from '#main/gate/tool.ts';
import { expectType, withFolder } from '#main/workspace/open.ts';

const marked = (entry: Dirent): string =>
  entry.name + (entry.isDirectory() ? '/' : entry.isSymbolicLink() ? '@' : '');

export const listDirectory = defineTool({
  name: 'list_directory',
  category: 'Files',
  description: 'List a folder. Folders end in /, links in @.',
  level: 'ask',
  core: true,
  preset: 'read',
  longResult: true,
  schema: z.object({ path: z.string().optional() }),

  plan({ path = '.' }, { locate }) {
    const folder = locate(path);
    return {
      action: { verb: 'List', past: 'Listed', subject: folder.shown },
      effects: [lists(folder)],
      reusable: 'entry',
      folder,
    };
  },

  async run({ folder }, { limits, mayShow, signal }) {
    await expectType(folder, 'folder');
    const names: string[] = [];
    await withFolder(folder.path, async (pinned) => {
      // In batches, so that a huge folder does not hold up the main thread.
      for await (const entry of await opendir(pinned, { bufferSize: 512 })) {
        signal.throwIfAborted();
        if (mayShow(folder, entry.name)) names.push(marked(entry));
      }
    });
    if (names.length === 0) return { output: '', notice: 'The folder is empty.', outcome: 'empty' };

    const page = new Page(limits, limits.paths);
    names.sort().every((name) => page.add(name));
    const total = count(names.length, 'entry', 'entries');
    return {
      output: page.lines.join('\n'),
      notice: page.notice(`Cut after ${page.lines.length} of ${total}. Narrow it with find_files.`),
      outcome: total,
    };
  },
});
