import * as z from 'zod';
import { expectJson, expectSuccess, text, type Provider } from './provider.ts';
import { withoutMarkup } from './snippet.ts';

const answer = z.object({
  pages: z.array(z.object({ key: z.string(), title: z.string(), excerpt: text, description: text })),
});

export const wikipedia: Provider = {
  title: 'Wikipedia',
  path: '/w/rest.php/v1/search/page',

  request: ({ query, limit }) => ({ params: { q: query, limit: String(limit) } }),

  read(reply) {
    expectSuccess(reply);
    return withoutMarkup(
      expectJson(reply, answer).pages.map(({ key, title, excerpt, description }) => ({
        title,
        url: `${reply.url.origin}/wiki/${key.replace(/[%?#]/g, encodeURIComponent)}`,
        text: [description, excerpt].filter(Boolean).join('. '),
      })),
    );
  },
};
