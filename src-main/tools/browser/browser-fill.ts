import * as z from 'zod';
import { count } from '#main/common/words.ts';
import { defineTool } from '#main/gate/tool.ts';
import { drive, elementOf, FINAL, labelOf, onHost, planOnPage, previewOnPage, reference } from './on-page.ts';
import { lookAfterwards, reportChanges } from './report.ts';

const field = z.strictObject({ ref: reference, value: z.string().max(100_000) });

export const browserFill = defineTool({
  name: 'browser_fill',
  category: 'Browser',
  description:
    'Fill form fields of the open page. value: text to type, a select’s option, or true/false for a checkbox.',
  level: 'off',
  schema: z.object({ fields: z.array(field).min(1).max(50), submit: z.boolean().optional() }),

  plan({ fields, submit = false }, context) {
    const { open } = planOnPage(context);
    const typesText = fields.some(({ ref }) => open?.tab.element(ref)?.takesText);
    const plan = planOnPage(context, typesText ? 'text' : undefined);
    const [only] = fields.length === 1 ? fields : [];
    const subject = onHost(plan, only ? labelOf(plan, only.ref) : count(fields.length, 'field'));
    const words = submit
      ? { verb: 'Fill and submit', past: 'Filled and submitted' }
      : { verb: 'Fill', past: 'Filled' };
    return { ...plan, action: { ...words, subject }, wording: FINAL, fields, submit };
  },

  async prepare(plan, { signal }) {
    const entries = plan.fields.map(({ ref, value }) => ({ element: elementOf(plan, ref), value }));
    for (const { element } of entries) await plan.open?.tab.confirm(element, signal);
    const lines = entries.map(({ element, value }) => `${element.label}: ${value}`);
    return { ...previewOnPage(plan, lines), entries };
  },

  async run({ entries, submit, ...plan }, context) {
    const done = await drive(plan, context, async (controls) => {
      for (const { element, value } of entries) await controls.fill(element, value);
      const last = entries.at(-1);
      if (submit && last) await controls.submit(last.element);
      return lookAfterwards(controls);
    });
    return reportChanges(done);
  },
});
