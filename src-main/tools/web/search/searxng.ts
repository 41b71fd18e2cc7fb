import * as z from 'zod';
import { expectJson, expectSuccess, jsonOf, rowsOf, SearchFailure, text, type Provider } from './provider.ts';

const hit = z.object({ title: z.string(), url: z.string(), content: text });
const answer = z.object({
  results: rowsOf(hit),
  unresponsive_engines: z.array(z.array(z.unknown())).default([]),
});

export const searxng: Provider = {
  title: 'SearXNG',
  path: '/search',
  needs: 'address',
  variable: 'SEARXNG_URL',

  request: ({ query }) => ({ params: { q: query, format: 'json' } }),

  read(reply) {
    if (reply.status === 403)
      throw new SearchFailure(
        'has JSON turned off (HTTP 403); its owner must add json to search.formats in settings.yml',
      );
    expectSuccess(reply, jsonOf(reply, z.object({ error: text }))?.error);
    const { results, unresponsive_engines: silent } = expectJson(reply, answer);
    if (results.length === 0 && silent.length > 0) {
      const said = silent.map((engine) => engine.join(': ')).join(', ');
      throw new SearchFailure('gave nothing while some of its engines were failing, which may be an outage', {
        said,
      });
    }
    return results.map(({ title, url, content }) => ({ title, url, text: content }));
  },
};
