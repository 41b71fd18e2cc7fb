import * as z from 'zod';
import {
  expectJson,
  expectSuccess,
  jsonOf,
  postJson,
  rowsOf,
  SearchFailure,
  text,
  type Provider,
} from './provider.ts';

const failure = z.object({ error: z.object({ message: text }) });
const answer = z.object({
  results: rowsOf(z.object({ title: z.string(), url: z.string(), snippet: text, date: text })),
});

export const perplexity: Provider = {
  title: 'Perplexity',
  baseUrl: 'https://api.perplexity.ai',
  path: '/search',
  needs: 'key',
  variable: 'PERPLEXITY_API_KEY',

  request: ({ query, limit, key }) => postJson(key, { query, max_results: limit }),

  read(reply) {
    const said = jsonOf(reply, failure)?.error.message;
    if (reply.status === 401)
      throw new SearchFailure('refused the API key, or its account has no credit', { said, aboutKey: true });
    expectSuccess(reply, said);
    return expectJson(reply, answer).results.map(({ snippet, ...hit }) => ({ ...hit, text: snippet }));
  },
};
