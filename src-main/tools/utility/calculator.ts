import * as z from 'zod';
import { offloadTo } from '#main/common/offload.ts';
import { firstLine } from '#main/common/words.ts';
import { defineTool } from '#main/gate/tool.ts';
import workerPath from './calculator.worker.ts?modulePath';

const offload = offloadTo<typeof import('./calculator.worker.ts')>(workerPath);

export const calculator = defineTool({
  name: 'calculator',
  category: 'Utility',
  description: 'Evaluate arithmetic precisely: 2^70 / 3, sqrt(2), 5 km to mile.',
  level: 'full',
  schema: z.object({ expr: z.string().trim().min(1).max(2000) }),

  plan: ({ expr }) => ({
    action: { verb: 'Calculate', past: 'Calculated', subject: expr },
    effects: [],
    expr,
  }),

  async run({ expr }, { signal }) {
    const output = await offload('evaluate', expr, signal);
    return { output, outcome: `= ${firstLine(output, 40)}` };
  },
});
