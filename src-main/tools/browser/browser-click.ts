import * as z from 'zod';
import { defineTool } from '#main/gate/tool.ts';
import { drive, elementOf, FINAL, labelOf, onHost, planOnPage, previewOnPage, reference } from './on-page.ts';
import { lookAfterwards, reportChanges } from './report.ts';

export const browserClick = defineTool({
  name: 'browser_click',
  category: 'Browser',
  description: 'Click a link, button or other element of the open page. Gives what changed.',
  level: 'off',
  schema: z.object({ ref: reference }),

  plan({ ref }, context) {
    const plan = planOnPage(context);
    const subject = onHost(plan, labelOf(plan, ref));
    return { ...plan, action: { verb: 'Click', past: 'Clicked', subject }, wording: FINAL, ref };
  },

  async prepare(plan, { signal }) {
    const element = elementOf(plan, plan.ref);
    await plan.open?.tab.confirm(element, signal);
    return { ...previewOnPage(plan), element };
  },

  async run(plan, context) {
    const done = await drive(plan, context, async (controls) => {
      await controls.click(plan.element);
      return lookAfterwards(controls);
    });
    return reportChanges(done);
  },
});
