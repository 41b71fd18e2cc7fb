import { join } from 'node:path';
import * as z from 'zod';
import { writes } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { UnsafePath } from '#main/workspace/locate.ts';
import { isInside } from '#main/workspace/paths.ts';
import { prepareRevision, writeRevision } from './revision.ts';

export const artifactWrite = defineTool({
  name: 'artifact_write',
  category: 'Files',
  description:
    'Save a file apart from the project: kind work for notes and drafts, out for results to hand over.',
  level: 'ask',
  preset: 'write',
  schema: z.object({ kind: z.enum(['work', 'out']), path: z.string().min(1), content: z.string() }),

  plan({ kind, path, content }, { locate, artifacts }) {
    const folder = join(artifacts, kind);
    const file = locate(path, { from: folder });
    if (file.path === folder || !isInside(folder, file.path)) {
      throw new UnsafePath(`An artifact's path is relative, and stays inside the ${kind} folder.`);
    }
    const change = { kind: 'overwrite', text: content } as const;
    return {
      action: { verb: 'Save the artifact', past: 'Saved the artifact', subject: `${kind}/${path}` },
      effects: [writes(file)],
      file,
      change,
    };
  },

  prepare: prepareRevision,
  run: writeRevision,
});
