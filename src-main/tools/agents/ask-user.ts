import * as z from 'zod';
import { firstLine } from '#main/common/words.ts';
import { defineTool } from '#main/gate/tool.ts';

export const askUser = defineTool({
  name: 'ask_user',
  category: 'Agents',
  description: 'Ask the user a question and wait for the answer.',
  level: 'full',
  core: true,
  ownTimeout: true,
  schema: z.object({
    question: z.string().trim().min(1).max(4000),
    options: z.array(z.string().trim().min(1).max(300)).max(9).optional(),
  }),

  plan({ question, options = [] }) {
    return {
      action: { verb: 'Ask', past: 'Asked', subject: firstLine(question, 200) },
      effects: [],
      question,
      options,
    };
  },

  async run({ question, options }, { askUser }) {
    const answer = await askUser(question, options);
    if (answer === null) {
      return {
        output: 'The user gave no answer. Go on with your best judgement, and say what you assumed.',
        outcome: 'no answer',
      };
    }
    return { output: `The user answered: ${answer}`, outcome: firstLine(answer, 80) };
  },
});
