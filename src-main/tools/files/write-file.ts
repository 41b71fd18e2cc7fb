import * as z from 'zod';
import { writes } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { prepareRevision, writeRevision } from './revision.ts';

export const writeFile = defineTool({
  name: 'write_file',
  category: 'Files',
  description: 'Create or overwrite a file, with its folders, or append to it.',
  level: 'ask',
  core: true,
  preset: 'write',
  schema: z.object({
    path: z.string().min(1).regex(/[^/]$/, 'must name a file, not a folder'),
    content: z.string(),
    append: z.boolean().optional(),
  }),

  plan({ path, content, append }, { locate }) {
    const file = locate(path);
    const onExisting = append
      ? { verb: 'Append to', past: 'Appended to' }
      : { verb: 'Overwrite', past: 'Overwrote' };
    const words = file.type === 'missing' ? { verb: 'Create', past: 'Created' } : onExisting;
    const change = { kind: append ? 'append' : 'overwrite', text: content } as const;
    return { action: { ...words, subject: file.shown, isFile: true }, effects: [writes(file)], file, change };
  },

  prepare: prepareRevision,
  run: writeRevision,
});
