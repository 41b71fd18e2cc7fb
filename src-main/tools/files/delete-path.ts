import * as z from 'zod';
import { deletes } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { removeTree } from '#main/workspace/entries.ts';
import type { Location } from '#main/workspace/locate.ts';
import { readWhole } from '#main/workspace/open.ts';
import { diffFile } from '#main/workspace/text.ts';
import { walkTree } from '#main/workspace/walk.ts';
import type { Preview } from '#preload/calls.ts';
import { listPreview, measure } from './trees.ts';

const MAX_SHOWN_BYTES = 256 * 1024;

/** A single file shows the lines that would go, if it can be read and is not long. */
async function contentPreview(file: Location): Promise<Preview | undefined> {
  const content =
    file.type === 'file' ? await readWhole(file, MAX_SHOWN_BYTES).catch(() => undefined) : undefined;
  return (
    content && {
      kind: 'diff',
      files: [await diffFile({ path: file.shown, before: content.bytes, after: undefined })],
    }
  );
}

export const deletePath = defineTool({
  name: 'delete_path',
  category: 'Files',
  description: 'Delete a file, a link or a folder. A folder that is not empty needs recursive.',
  level: 'ask',
  preset: 'delete',
  schema: z.object({ path: z.string().min(1), recursive: z.boolean().optional() }),

  plan({ path, recursive = false }, { locate }) {
    const target = locate(path, { follow: false });
    return {
      action: { verb: 'Delete', past: 'Deleted', subject: target.shown },
      effects: [deletes(target)],
      target,
      recursive,
    };
  },

  async prepare({ target, recursive }, { signal }) {
    const { entries, digest } = await walkTree(target, signal);
    if (entries.length > 1 && !recursive)
      throw new Error(`${target.shown} is not empty. Set recursive to delete all that it holds.`);
    const preview = (await contentPreview(target)) ?? listPreview(`Delete ${measure(entries)}:`, entries);
    return { entries, visits: entries.slice(1).map(deletes), preview, basis: digest };
  },

  async run({ target, entries }, { signal }) {
    await removeTree(entries, signal);
    return { output: `Deleted ${target.shown} (${measure(entries)}).`, outcome: measure(entries) };
  },
});
