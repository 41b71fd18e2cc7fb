import * as z from 'zod';
import { defineTool } from '#main/gate/tool.ts';
import { browserFor } from './on-page.ts';

export const browserClose = defineTool({
  name: 'browser_close',
  category: 'Browser',
  description: 'Close the browser tab, and forget its cookies and storage.',
  level: 'off',
  schema: z.object({}),

  plan(_args, context) {
    const [browser, chatId] = browserFor(context, context.chatId);
    return {
      action: { verb: 'Close', past: 'Closed', subject: 'the browser tab' },
      effects: [],
      wording: { outlook: 'its cookies and storage go with it' },
      waitsForEarlier: true,
      browser,
      chatId,
    };
  },

  run: ({ browser, chatId }) => ({ output: browser.close(chatId) ? 'Closed.' : 'No page was open.' }),
});
