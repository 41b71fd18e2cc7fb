import * as z from 'zod';
import { count } from '#main/common/words.ts';
import { reads } from '#main/gate/effects.ts';
import { Page } from '#main/gate/limits.ts';
import { defineTool } from '#main/gate/tool.ts';
import { readLines } from '#main/workspace/lines.ts';
import { readIfNotText } from './not-text.ts';

export const readFile = defineTool({
  name: 'read_file',
  category: 'Files',
  description: 'Read a text file, or a range of its lines (from 1), or an image.',
  level: 'ask',
  core: true,
  preset: 'read',
  longResult: true,
  schema: z.object({
    path: z.string().min(1),
    start_line: z.int().min(0).optional(),
    end_line: z.int().min(1).optional(),
  }),

  plan({ path, start_line = 1, end_line = Infinity }, { locate }) {
    if (end_line < start_line) throw new Error('end_line comes before start_line.');
    const file = locate(path);
    const action = { verb: 'Read', past: 'Read', subject: file.shown, isFile: true };
    return { action, effects: [reads(file)], file, first: Math.max(start_line, 1), last: end_line };
  },

  async run({ file, first, last }, { limits, signal }) {
    const image = await readIfNotText(file);
    if (image) return image;

    const page = new Page(limits);
    let seen = 0;
    let ending = '';
    await readLines(file, { maxLength: limits.lineChars, signal }, (line, ended) => {
      if (++seen < first) return true;
      if (!page.add(line)) return false;
      ending = ended ? '\n' : '';
      return seen < last;
    });
    if (seen === 0) return { output: '', notice: 'The file is empty.', outcome: 'empty' };
    if (seen < first) throw new Error(`${file.shown} has only ${count(seen, 'line')}.`);

    const end = first + page.lines.length - 1;
    return {
      output: page.lines.join('\n') + ending,
      notice: page.notice(`Cut after line ${end}. Read on with start_line: ${end + 1}.`),
      outcome: first === 1 && !page.isFull ? count(end, 'line') : `lines ${first}–${end}`,
    };
  },
});
