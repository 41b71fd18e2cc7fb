import * as z from 'zod';
import { defineTool } from '#main/gate/tool.ts';
import { drive, onHost, planOnPage, previewOnPage } from './on-page.ts';
import { lookAfterwards, report } from './report.ts';

export const browserSnapshot = defineTool({
  name: 'browser_snapshot',
  category: 'Browser',
  description: 'Read the open page as an accessibility tree, with references (e12) to click and fill.',
  level: 'off',
  longResult: true,
  schema: z.object({}),

  plan(_args, context) {
    const plan = planOnPage(context);
    return { ...plan, action: { verb: 'Read', past: 'Read', subject: onHost(plan, 'the page') } };
  },

  prepare: (plan) => previewOnPage(plan),

  async run(plan, context) {
    const done = await drive(plan, context, lookAfterwards);
    return report(done, done.value.lines.join('\n'));
  },
});
