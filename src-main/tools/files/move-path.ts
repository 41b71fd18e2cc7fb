import * as z from 'zod';
import { codeOf } from '#main/common/errors.ts';
import { deletes, reads, writes } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { copyTree, removeTree, renameEntry } from '#main/workspace/entries.ts';
import { measure, prepareTransfer } from './trees.ts';

export const movePath = defineTool({
  name: 'move_path',
  category: 'Files',
  description: 'Move or rename a file or folder. `to` is its whole new path, and must not exist.',
  level: 'ask',
  preset: 'write',
  schema: z.object({ from: z.string().min(1), to: z.string().min(1) }),

  plan(args, { locate }) {
    const [from, to] = [locate(args.from, { follow: false }), locate(args.to, { follow: false })];
    const action = { verb: 'Move', past: 'Moved', subject: `${from.shown} → ${to.shown}` };
    return { action, effects: [reads(from), deletes(from), writes(to)], from, to };
  },

  async prepare(plan, { signal }) {
    const transfer = await prepareTransfer(plan, signal);
    return { ...transfer, visits: transfer.visits.concat(transfer.entries.slice(1).map(deletes)) };
  },

  async run({ from, to, entries, targetOf }, { signal }) {
    try {
      await renameEntry(from.path, to.path);
    } catch (error) {
      if (codeOf(error) !== 'EXDEV') throw error;
      await copyTree(entries, targetOf, signal);
      await removeTree(entries, signal);
    }
    return { output: `Moved ${from.shown} to ${to.shown}.`, outcome: measure(entries) };
  },
});
