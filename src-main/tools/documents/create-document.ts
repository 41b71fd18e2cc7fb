import { extname } from 'node:path';
import * as z from 'zod';
import { size } from '#main/common/words.ts';
import { writes } from '#main/gate/effects.ts';
import { defineTool } from '#main/gate/tool.ts';
import { readWhole } from '#main/workspace/open.ts';
import { diffFile } from '#main/workspace/text.ts';
import { writeWhole } from '#main/workspace/write.ts';
import type { Source } from './create/create.ts';
import { inWorker } from './in-worker.ts';

const MAX_REPLACED_BYTES = 32 * 2 ** 20;

const rowsSchema = z.array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])));

const schema = z.object({
  path: z.string().min(1),
  content: z.string().optional(),
  rows: rowsSchema.optional(),
  sheets: z.array(z.object({ name: z.string(), rows: rowsSchema })).optional(),
});

function sourceOf({ path, content, rows, sheets }: z.output<typeof schema>): Source {
  const format = extname(path).slice(1).toLowerCase();
  const given = [content?.trim(), rows, sheets].filter((part) => part?.length).length;
  if (format === 'docx' || format === 'pdf') {
    if (given === 1 && content?.trim()) return { format, markdown: content };
    throw new Error(`A .${format} file is made from Markdown in content, and nothing else.`);
  }
  if (format !== 'xlsx') throw new Error('path must end in .docx, .xlsx or .pdf. For text, use write_file.');
  if (given !== 1)
    throw new Error('An .xlsx file is made from exactly one of rows, sheets and content (CSV).');
  if (sheets?.length) return { format, sheets };
  return rows?.length ? { format, sheets: [{ name: 'Sheet1', rows }] } : { format, csv: content ?? '' };
}

export const createDocument = defineTool({
  name: 'create_document',
  category: 'Files',
  description:
    'Write a .docx or .pdf from Markdown content, or an .xlsx (no formulas) from rows, sheets or CSV content.',
  level: 'off',
  preset: 'write',
  schema,

  plan(args, { locate }) {
    const file = locate(args.path);
    const words =
      file.type === 'missing'
        ? { verb: 'Create', past: 'Created' }
        : { verb: 'Overwrite', past: 'Overwrote' };
    return {
      action: { ...words, subject: file.shown },
      effects: [writes(file)],
      file,
      source: sourceOf(args),
    };
  },

  async prepare({ file, source }, { signal }) {
    const before = file.type === 'missing' ? undefined : await readWhole(file, MAX_REPLACED_BYTES);
    const { bytes, text, kind } = await inWorker('create', source, signal);
    const summary = `${kind}, ${size(bytes.length)}`;
    const after = Buffer.from(`${text.trimEnd()}\n`);
    const diff = await diffFile({ path: file.shown, before: undefined, after }, signal);
    const remarks = [
      before && `replaces the existing file of ${size(before.bytes.length)}`,
      summary,
      diff.remark,
    ];
    diff.remark = remarks.filter(Boolean).join('; ');
    if (before) diff.change = 'modify';
    return {
      before,
      bytes,
      summary,
      basis: before?.bytes,
      preview: { kind: 'diff' as const, files: [diff] },
    };
  },

  async run({ action, file, before, bytes, summary }) {
    await writeWhole(file.path, bytes, before);
    return { output: `${action.past} ${file.shown} (${summary}).`, outcome: summary };
  },
});
