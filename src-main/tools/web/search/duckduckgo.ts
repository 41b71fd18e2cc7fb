import { inWorker } from '../in-worker.ts';
import { CHANGED, expectSuccess, SearchFailure, type Provider } from './provider.ts';

const BLOCKED =
  'has blocked this address as a robot, usually for about an hour. Do not retry; the user can choose another provider in Settings > Web';

export const duckduckgo: Provider = {
  title: 'DuckDuckGo',
  baseUrl: 'https://html.duckduckgo.com',
  path: '/html/',
  maxQueryChars: 499,

  request: ({ query }) => ({
    method: 'POST',
    headers: { accept: 'text/html', 'content-type': 'application/x-www-form-urlencoded' },
    // A word such as !important would be taken as a "bang", and redirect to another site.
    body: new URLSearchParams({ q: query.replace(/(?<!\S)!\S+/g, '"$&"'), kl: 'wt-wt' }).toString(),
  }),

  async read(reply, signal) {
    // Its challenge for robots comes as 202.
    if ([202, 403].includes(reply.status)) throw new SearchFailure(BLOCKED);
    expectSuccess(reply);
    const page = await inWorker('readResultsPage', reply.bytes, signal);
    if (typeof page === 'string') throw new SearchFailure(page === 'blocked' ? BLOCKED : CHANGED);
    return page;
  },
};
