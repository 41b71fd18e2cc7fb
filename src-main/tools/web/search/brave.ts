import * as z from 'zod';
import {
  badKey,
  CHANGED,
  expectJson,
  expectSuccess,
  jsonOf,
  rowsOf,
  SearchFailure,
  text,
  type Provider,
} from './provider.ts';
import { withoutMarkup } from './snippet.ts';

const failure = z.object({ error: z.object({ code: text, detail: text }) });
const hit = z.object({ title: z.string(), url: z.string(), description: text, age: text });
const answer = z.object({
  type: text,
  query: z.unknown().optional(),
  web: z.object({ results: rowsOf(hit) }).nullish(),
});

export const brave: Provider = {
  title: 'Brave',
  baseUrl: 'https://api.search.brave.com',
  path: '/res/v1/web/search',
  needs: 'key',
  variable: 'BRAVE_SEARCH_API_KEY',
  maxQueryChars: 400,

  request: ({ query, limit, key }) => ({
    headers: { 'x-subscription-token': key },
    params: { q: query, count: String(limit), text_decorations: 'false' },
  }),

  read(reply) {
    const { code, detail } = jsonOf(reply, failure)?.error ?? {};
    // A bad key comes as 422, as a bad parameter does.
    if (code === 'SUBSCRIPTION_TOKEN_INVALID' || reply.status === 401) throw badKey(detail);
    if (code === 'QUOTA_LIMITED') throw new SearchFailure('has used up this month’s quota', { said: detail });
    expectSuccess(reply, detail);
    const { type, query, web } = expectJson(reply, answer);
    // With nothing found, `web` is left out.
    if (!web && type !== 'search' && !query) throw new SearchFailure(CHANGED);
    return withoutMarkup(
      (web?.results ?? []).map(({ title, url, description, age }) => ({
        title,
        url,
        text: description,
        date: age,
      })),
    );
  },
};
