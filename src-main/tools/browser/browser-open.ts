import * as z from 'zod';
import { contacts } from '#main/gate/hosts.ts';
import { defineTool } from '#main/gate/tool.ts';
import { fetchArguments, parseUrl } from '#main/tools/web/fetching.ts';
import { browserFor } from './on-page.ts';
import { lookAfterwards, reportChanges } from './report.ts';

function addressOf(written: string): URL {
  const url = parseUrl(written);
  // Many apps route by the fragment.
  url.hash = /#.*/s.exec(written)?.[0] ?? '';
  return url;
}

export const browserOpen = defineTool({
  name: 'browser_open',
  category: 'Browser',
  description:
    'Open or reload a web page, such as a dev server, in the browser tab. Gives a snapshot and console errors.',
  level: 'off',
  schema: z.object({ url: fetchArguments.shape.url }),

  plan(args, context) {
    const url = addressOf(args.url);
    const [browser, chatId] = browserFor(context, context.chatId);
    const effect = contacts(url, context);
    return {
      action: { verb: 'Open', past: 'Opened', subject: url.href },
      effects: [effect],
      wording: { outlook: 'the page’s scripts will run in the built-in browser' },
      waitsForEarlier: true,
      browser,
      chatId,
      opening: { url, invented: effect.invented },
    };
  },

  run: async ({ browser, chatId, opening }, context) =>
    reportChanges(await browser.open(chatId, opening, context, lookAfterwards)),
});
