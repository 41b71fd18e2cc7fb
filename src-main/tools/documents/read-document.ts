import * as z from 'zod';
import { reads } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { expectType } from '#main/workspace/open.ts';
import { inWorker } from './in-worker.ts';

const textOrNumber = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string());

export const readDocument = defineTool({
  name: 'read_document',
  category: 'Files',
  description: 'Read a PDF (pages: "1-3,7"), Word, Excel or CSV file (sheet: name or number; rows from 1).',
  level: 'ask',
  preset: 'read',
  longResult: true,
  schema: z.object({
    path: z.string().min(1),
    sheet: textOrNumber.optional(),
    start_row: z.int().min(0).optional(),
    max_rows: z.int().min(1).optional(),
    pages: textOrNumber.optional(),
  }),

  plan({ path, sheet, start_row, max_rows, pages }, { locate }) {
    const file = locate(path);
    const action = { verb: 'Read', past: 'Read', subject: file.shown };
    const part = { sheet, startRow: start_row || 1, maxRows: max_rows, pages };
    return { action, effects: [reads(file)], reusable: 'entry', file, part };
  },

  async run({ file, part }, { limits, signal }) {
    await expectType(file, 'file');
    const result = await inWorker('read', { path: file.path, shown: file.shown, ...part, limits }, signal);
    return { ...result, untrustedSource: file.shown };
  },
});
