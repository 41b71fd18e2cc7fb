import * as z from 'zod';
import { defineTool } from '#main/gate/tool.ts';

const todo = z.object({
  text: z.string().trim().min(1).max(500),
  status: z.enum(['pending', 'in_progress', 'done']),
});

export const todoWrite = defineTool({
  name: 'todo_write',
  category: 'Agents',
  description: 'Replace the checklist that the user sees. For work of several steps.',
  level: 'full',
  schema: z.object({ todos: z.array(todo).max(100) }),

  plan: ({ todos }) => ({
    action: { verb: 'Update the checklist', past: 'Updated the checklist' },
    effects: [],
    todos,
  }),

  prepare: ({ todos }) => ({ preview: { kind: 'todos', todos } as const }),

  run({ todos }) {
    const outcome = `${todos.filter(({ status }) => status === 'done').length} of ${todos.length} done`;
    return { output: `Checklist saved: ${outcome}.`, outcome };
  },
});
