import * as z from 'zod';
import { count, firstLine } from '#main/common/words.ts';
import { defineTool } from '#main/gate/tool.ts';
import type { BackgroundCommand } from '#preload/shell.ts';

export const describeState = ({ status, exitCode }: BackgroundCommand): string =>
  status === 'exited' ? `exited with ${exitCode}` : status;

export const listCommands = defineTool({
  name: 'list_commands',
  category: 'Shell',
  description: 'List background commands.',
  level: 'full',
  schema: z.object({}),

  plan: () => ({
    action: { verb: 'List background commands', past: 'Listed background commands' },
    effects: [],
  }),

  run(_plan, { shell, origin }) {
    const lines = shell.background
      .list(origin.workspace)
      .map((each) => `${each.id} (${describeState(each)}): ${firstLine(each.command, 200)}`);
    return {
      output: lines.join('\n') || 'There are no background commands.',
      outcome: count(lines.length, 'command'),
    };
  },
});
