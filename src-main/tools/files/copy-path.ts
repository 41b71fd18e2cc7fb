import * as z from 'zod';
import { reads, writes } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { copyTree } from '#main/workspace/entries.ts';
import { measure, prepareTransfer } from './trees.ts';

export const copyPath = defineTool({
  name: 'copy_path',
  category: 'Files',
  description: 'Copy a file or folder. `to` is the whole path of the copy, and must not exist.',
  level: 'ask',
  preset: 'write',
  schema: z.object({ from: z.string().min(1), to: z.string().min(1) }),

  plan(args, { locate }) {
    const [from, to] = [locate(args.from), locate(args.to, { follow: false })];
    const action = { verb: 'Copy', past: 'Copied', subject: `${from.shown} → ${to.shown}` };
    return { action, effects: [reads(from), writes(to)], from, to };
  },

  async prepare(plan, { signal }) {
    const transfer = await prepareTransfer(plan, signal);
    const special = transfer.entries.find(({ type }) => type === 'special');
    if (special) throw new Error(`${special.shown} is a pipe, socket or device, which cannot be copied.`);
    return transfer;
  },

  async run({ from, to, entries, targetOf }, { signal }) {
    await copyTree(entries, targetOf, signal);
    return {
      output: `Copied ${from.shown} to ${to.shown} (${measure(entries)}).`,
      outcome: measure(entries),
    };
  },
});
