import * as z from 'zod';
import { reads, writes } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { prepareRevision, writeRevision } from './revision.ts';

export const editFile = defineTool({
  name: 'edit_file',
  category: 'Files',
  description: 'Replace exact text in a file. old_text must occur once, unless replace_all is set.',
  level: 'ask',
  core: true,
  preset: 'write',
  schema: z.object({
    path: z.string().min(1),
    old_text: z.string().min(1, 'must not be empty; write_file creates and appends'),
    new_text: z.string(),
    replace_all: z.boolean().optional(),
  }),

  plan({ path, old_text, new_text, replace_all = false }, { locate }) {
    const file = locate(path);
    const change = { kind: 'replace', oldText: old_text, newText: new_text, all: replace_all } as const;
    // Whether the text is found tells of the content, so an edit is also a read.
    const effects = [reads(file), writes(file)];
    return {
      action: { verb: 'Edit', past: 'Edited', subject: file.shown, isFile: true },
      effects,
      file,
      change,
    };
  },

  prepare: prepareRevision,
  run: writeRevision,
});
