import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { count } from '#main/common/words.ts';
import { lists } from '#main/gate/effects.ts';
import { Page } from '#main/gate/limits.ts';
import { defineTool } from '#main/gate/tool.ts';
import { filesMatching } from '#main/workspace/find.ts';
import { splitGlob } from '#main/workspace/glob.ts';
import { expectType } from '#main/workspace/open.ts';
import { shownBelow } from '#main/workspace/paths.ts';

const FILES_BETWEEN_PAUSES = 4000;

export const findFiles = defineTool({
  name: 'find_files',
  category: 'Files',
  description: 'Find files by glob, such as *.ts or src/**/*.css. Skips ignored files.',
  level: 'ask',
  core: true,
  preset: 'read',
  longResult: true,
  schema: z.object({ pattern: z.string().min(1).max(1000), path: z.string().optional() }),

  plan({ pattern, path = '.' }, { locate }) {
    // A pattern that starts elsewhere names its own folder, which must face the gate like any other.
    const elsewhere = /^(\/|~\/|[a-z]:\/)|(^|\/)\.\.\//i.test(pattern);
    const { base, rest } = splitGlob(pattern);
    const [start, glob] = rest ? [base, rest] : [posix.dirname(base), posix.basename(base)];
    const folder = locate(
      !elsewhere ? path : /^[/~]|^[a-z]:/i.test(start) ? start : `${path || '.'}/${start}`,
    );
    const subject = folder.shown === '.' ? pattern : `${elsewhere ? glob : pattern} in ${folder.shown}`;
    const action = { verb: 'Find', past: 'Looked for', subject };
    return { action, effects: [lists(folder)], folder, glob: elsewhere ? `./${glob}` : pattern };
  },

  async run({ folder, glob }, { limits, mayShow, reuse, signal }) {
    await expectType(folder, 'folder');
    const page = new Page(limits, limits.paths);
    let visited = 0;
    for (const path of await filesMatching(folder.path, glob, { signal, reuse })) {
      if (mayShow(folder, path) && !page.add(shownBelow(folder.shown, path))) break;
      if (++visited % FILES_BETWEEN_PAUSES === 0) await setImmediate(undefined, { signal });
    }
    const found = count(page.lines.length, 'file');
    return {
      output: page.lines.join('\n') || 'No files match.',
      notice: page.notice(`Cut after ${found}. Narrow the pattern or the path.`),
      outcome: page.isFull ? `over ${found}` : found,
    };
  },
});
