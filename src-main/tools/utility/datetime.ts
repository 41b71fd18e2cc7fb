import * as z from 'zod';
import { defineTool } from '#main/gate/tool.ts';

export const datetime = defineTool({
  name: 'datetime',
  category: 'Utility',
  description: 'The date and time now, in UTC and in the local zone.',
  level: 'full',
  schema: z.object({}),

  plan: () => ({ action: { verb: 'Check the time', past: 'Checked the time' }, effects: [] }),

  run() {
    const now = new Date();
    const local = new Intl.DateTimeFormat('en-GB', { dateStyle: 'full', timeStyle: 'long' });
    const utc = now.toISOString().replace(/\.\d+/, '');
    return {
      output: `UTC: ${utc}\nLocal: ${local.format(now)} (${local.resolvedOptions().timeZone})`,
      outcome: utc,
    };
  },
});
