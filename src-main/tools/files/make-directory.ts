import * as z from 'zod';
import { writes } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { expectType, makeFolder } from '#main/workspace/open.ts';

export const makeDirectory = defineTool({
  name: 'make_directory',
  category: 'Files',
  description: 'Make a folder, with its missing parents.',
  level: 'ask',
  preset: 'write',
  schema: z.object({ path: z.string().min(1) }),

  plan({ path }, { locate }) {
    const folder = locate(path);
    return {
      action: { verb: 'Make the folder', past: 'Made the folder', subject: folder.shown },
      effects: [writes(folder)],
      folder,
    };
  },

  async run({ folder }) {
    await expectType(folder, 'folder', 'missing');
    if (folder.type === 'folder')
      return { output: `${folder.shown} already exists.`, outcome: 'already there' };
    await makeFolder(folder.path);
    return { output: `Made ${folder.shown}.` };
  },
});
