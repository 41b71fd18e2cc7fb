import * as z from 'zod';
import { count } from '#main/common/words.ts';
import { defineTool } from '#main/gate/tool.ts';
import { drive, FINAL, onHost, planOnPage, previewOnPage } from './on-page.ts';
import { report } from './report.ts';

export const browserEvaluate = defineTool({
  name: 'browser_evaluate',
  category: 'Browser',
  description: 'Run JavaScript in the open page: an expression, or statements with return. May use await.',
  level: 'off',
  longResult: true,
  schema: z.object({ script: z.string().trim().min(1).max(100_000) }),

  plan({ script }, context) {
    const plan = planOnPage(context, 'script');
    const action = { verb: 'Run', past: 'Ran', subject: onHost(plan, 'a script') };
    return { ...plan, action, wording: FINAL, script };
  },

  prepare: (plan) => previewOnPage(plan, [plan.script]),

  async run(plan, context) {
    const done = await drive(plan, context, async (controls) => {
      const value = await controls.evaluate(plan.script, context.limits.resultChars);
      await controls.settle();
      return value;
    });
    const { text, length, threw } = done.value;
    const cutOff = threw ? 'The script threw an error.' : undefined;
    const cut = length > text.length ? `The whole value has ${count(length, 'character')}.` : undefined;
    return { ...report(done, text, cutOff ?? cut), cutOff };
  },
});
