import { shorten } from '#main/common/words.ts';
import { defineTool } from '#main/gate/tool.ts';
import { fetchArguments, get, planFetch, report, wantedBy } from './fetching.ts';
import { inWorker } from './in-worker.ts';

export const httpFetch = defineTool({
  name: 'http_fetch',
  category: 'Web',
  description: 'GET a URL and return its status and raw body.',
  level: 'off',
  longResult: true,
  schema: fetchArguments,

  plan: planFetch,

  async run(plan, context) {
    const reply = await get(plan, '*/*', context);
    const { bytes, mediaType, charset, url, status } = reply;
    const page = {
      bytes,
      mediaType,
      charset,
      url: url.href,
      raw: true,
      wanted: wantedBy(plan, context.limits),
    };
    const excerpt = await inWorker('readPage', page, context.signal);
    const head = shorten(`HTTP ${status} ${mediaType}`.trim(), 200);
    return report(reply, { ...excerpt, text: `${head}\n\n${excerpt.text}` });
  },
});
