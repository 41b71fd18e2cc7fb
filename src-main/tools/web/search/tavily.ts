import * as z from 'zod';
import {
  badKey,
  CHANGED,
  expectJson,
  expectSuccess,
  jsonOf,
  postJson,
  rowsOf,
  SearchFailure,
  text,
  type Provider,
} from './provider.ts';

const failure = z.object({ detail: z.object({ error: text }) });
const hit = z.object({ title: z.string(), url: z.string(), content: text, published_date: text });
const answer = z.object({ query: text, results: rowsOf(hit).nullish() });

export const tavily: Provider = {
  title: 'Tavily',
  baseUrl: 'https://api.tavily.com',
  path: '/search',
  needs: 'key',
  variable: 'TAVILY_API_KEY',

  request: ({ query, limit, key }) => postJson(key, { query, max_results: limit }),

  read(reply) {
    const said = jsonOf(reply, failure)?.detail.error;
    if (reply.status === 401) throw badKey(said);
    if ([432, 433].includes(reply.status)) throw new SearchFailure('has no credits left', { said });
    expectSuccess(reply, said);
    const { query, results } = expectJson(reply, answer);
    // With nothing found, `results` may be left out.
    if (!results && !query) throw new SearchFailure(CHANGED);
    return (results ?? []).map(({ title, url, content, published_date }) => ({
      title,
      url,
      text: content,
      date: published_date,
    }));
  },
};
