import * as z from 'zod';
import {
  badKey,
  expectJson,
  expectSuccess,
  jsonOf,
  rowsOf,
  SearchFailure,
  text,
  type Provider,
} from './provider.ts';

const failure = z.object({ error: z.string(), search_metadata: z.object({ status: text }).optional() });
const hit = z.object({ title: z.string(), link: z.string(), snippet: text, date: text });
const answer = z.object({ organic_results: rowsOf(hit) });

export const serpapi: Provider = {
  title: 'SerpAPI',
  baseUrl: 'https://serpapi.com',
  path: '/search.json',
  needs: 'key',
  variable: 'SERPAPI_KEY',

  request: ({ query, key }) => ({ params: { engine: 'google', q: query, api_key: key } }),

  read(reply) {
    const failed = jsonOf(reply, failure);
    if (reply.status === 401) throw badKey(failed?.error);
    expectSuccess(reply, failed?.error);
    // Finding nothing is a success with an error.
    if (failed?.search_metadata?.status === 'Success') return [];
    if (failed) throw new SearchFailure('could not search', { said: failed.error });
    return expectJson(reply, answer).organic_results.map(({ title, link, snippet, date }) => ({
      title,
      url: link,
      text: snippet,
      date,
    }));
  },
};
