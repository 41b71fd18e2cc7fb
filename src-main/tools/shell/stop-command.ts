import * as z from 'zod';
import { firstLine } from '#main/common/words.ts';
import { defineTool } from '#main/gate/tool.ts';
import { describeState } from './list-commands.ts';

export const stopCommand = defineTool({
  name: 'stop_command',
  category: 'Shell',
  description: 'End a background command and all that it started.',
  level: 'ask',
  preset: 'command',
  schema: z.object({ id: z.string().max(40) }),

  plan({ id }, { shell, workspace }) {
    const command = shell.background.list(workspace).find((each) => each.id === id)?.command;
    return {
      action: { verb: 'Stop', past: 'Stopped', subject: command ? `${id}: ${firstLine(command, 200)}` : id },
      effects: [],
      id,
    };
  },

  async run({ id }, { shell, origin }) {
    await shell.background.stop(origin.workspace, id);
    return { output: `${id}: ${describeState(shell.background.find(origin.workspace, id).info)}.` };
  },
});
