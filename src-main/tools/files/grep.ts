import * as z from 'zod';
import { count } from '#main/common/words.ts';
import { reads } from '#main/gate/effects.ts';
import { Page } from '#main/gate/limits.ts';
import { defineTool } from '#main/gate/tool.ts';
import { compileSearchGlob } from '#main/workspace/glob.ts';
import { expectType } from '#main/workspace/open.ts';
import { shownBelow } from '#main/workspace/paths.ts';
import { search } from './ripgrep.ts';

const pattern = z
  .string()
  .min(1)
  .max(10_000)
  .refine((text) => !text.includes('\0'), 'write a NUL as \\x00');

export const grep = defineTool({
  name: 'grep',
  category: 'Files',
  description:
    'Search file contents by regular expression; (?i) ignores case. Skips ignored and secret files.',
  level: 'ask',
  core: true,
  preset: 'read',
  longResult: true,
  schema: z.object({
    pattern,
    path: z.string().optional(),
    glob: z.string().max(1000).optional(),
    head_limit: z.int().min(1).optional(),
  }),

  plan({ pattern, path = '.', glob, head_limit }, { locate }) {
    const target = locate(path);
    const where = [target.shown !== '.' && target.shown, glob].filter(Boolean).join(', ');
    const action = {
      verb: 'Search for',
      past: 'Searched for',
      subject: where ? `${pattern} in ${where}` : pattern,
    };
    const reusable = target.type === 'folder' ? 'tree' : undefined;
    return { action, effects: [reads(target)], reusable, target, pattern, glob, most: head_limit };
  },

  async run({ target, pattern, glob, most }, { limits, mayShow, signal }) {
    await expectType(target, 'file', 'folder');
    const page = new Page(limits, Math.min(most ?? limits.matches, limits.maxMatches));
    const matches = glob && !glob.startsWith('!') ? compileSearchGlob(glob) : (): boolean => true;
    // Models write a glob from the workspace as often as from the folder that they name.
    const isWanted = (path: string): boolean => matches(path) || matches(shownBelow(target.shown, path));
    // Each file's matches arrive together, but the files in no fixed order.
    const files: { path: string; shown: boolean; from: number }[] = [];
    const query = { pattern, glob, maxLineLength: limits.lineChars, signal };
    const { complete } = await search(target, query, ({ path, line, text }) => {
      if (files.at(-1)?.path !== path)
        files.push({
          path,
          shown: !path || (isWanted(path) && mayShow(target, path)),
          from: page.lines.length,
        });
      return (
        !files.at(-1)?.shown ||
        page.add(`${path ? shownBelow(target.shown, path) : target.shown}:${line}:${text}`)
      );
    });
    const sorted = files
      .map(({ path, from }, index) => ({ path, lines: page.lines.slice(from, files[index + 1]?.from) }))
      .sort((one, other) => (one.path < other.path ? -1 : 1))
      .flatMap(({ lines }) => lines);

    const found = count(sorted.length, 'match', 'matches');
    const notices = [
      page.notice(`Cut after ${found}. Narrow the search or raise head_limit.`),
      !complete && 'Some files could not be read.',
    ];
    return {
      output: sorted.join('\n') || 'No matches.',
      notice: notices.filter(Boolean).join(' '),
      outcome: page.isFull ? `over ${found}` : found,
    };
  },
});
