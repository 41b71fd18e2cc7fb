import { defineOutsideTool, type OutsideTool } from '#main/gate/outside.ts';

/** An outside tool that answers with the arguments it was given. */
export function echoTool(name: string, traits: Partial<OutsideTool> = {}) {
  return defineOutsideTool({
    name,
    group: name.split('__')[1] ?? name,
    description: 'Repeats its arguments.',
    inputSchema: { type: 'object' },
    call: async (args) => ({ output: JSON.stringify(args) }),
    ...traits,
  });
}
