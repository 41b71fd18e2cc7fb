import * as z from 'zod';
import { size } from '#main/common/words.ts';
import { defineTool } from '#main/gate/tool.ts';
import { describeState } from './list-commands.ts';

const USUAL_BYTES = 16_000;

export const readCommandLog = defineTool({
  name: 'read_command_log',
  category: 'Shell',
  description: 'Read the latest output of a background command.',
  level: 'full',
  longResult: true,
  schema: z.object({ id: z.string().max(40), max_bytes: z.int().min(1).optional() }),

  plan: ({ id, max_bytes }) => ({
    action: { verb: 'Read the log of', past: 'Read the log of', subject: id },
    effects: [],
    id,
    wanted: max_bytes,
  }),

  run({ id, wanted }, { shell, origin, limits }) {
    const { info, output } = shell.background.find(origin.workspace, id);
    // The end matters most, so it is cut here rather than by the limit that keeps the start.
    const bytes = Math.min(wanted ?? (limits.lifted ? Infinity : USUAL_BYTES), limits.resultChars - 1000);
    const rest = output.bytes > bytes ? ` This is the end of ${size(output.bytes)} of output.` : '';
    return {
      output: output.latest(bytes),
      notice: `${id}: ${describeState(info)}.${rest}`,
      outcome: describeState(info),
    };
  },
});
