// Puts one question to one search service, and words what comes back.
import * as z from 'zod';
import { messageOf } from '#main/common/errors.ts';
import { count, shorten } from '#main/common/words.ts';
import type { Result } from '#main/gate/tool.ts';
import type { Bounds } from '#main/net/download.ts';
import { CHANGED, SearchFailure, type Hit, type Provider, type Question } from './provider.ts';

const MAX_REPLY_BYTES = 2 * 2 ** 20;
const SNIPPET_CHARS = 800;
const MAX_URL_CHARS = 1990;
const MAX_RESULTS = 20;

export const searchArguments = z.object({
  query: z.string().trim().min(1).max(2000),
  limit: z
    .int()
    .min(1)
    .overwrite((limit) => Math.min(limit, MAX_RESULTS))
    .optional(),
});

/** A base may be an origin, or hold any part of the provider's path already. */
export function endpointOf({ path }: Provider, base: string): URL {
  const url = new URL(base);
  const given = url.pathname.replace(/\/+$/, '');
  const starts = Array.from(path.matchAll(/(?<=[^/])(?=\/|$)/g), ({ index }) => path.slice(0, index));
  url.pathname = given + path.slice(starts.findLast((start) => given.endsWith(start))?.length ?? 0);
  return url;
}

/** Throws a SearchFailure. Neither that nor a hit holds the key, even if the service sends it back. */
export async function ask(
  provider: Provider,
  endpoint: URL,
  question: Question,
  bounds: Bounds,
): Promise<Hit[]> {
  const { query, key, limit } = question;
  const spellings = key
    ? [key, encodeURIComponent(key), new URLSearchParams({ k: key }).toString().slice(2)]
    : [];
  const tidy = (words: string | null | undefined, length: number): string =>
    shorten(
      spellings
        .reduce((kept, secret) => kept.replaceAll(secret, '[key]'), words ?? '')
        .replace(/\s+/g, ' ')
        .trim(),
      length,
    );
  try {
    if (query.length > (provider.maxQueryChars ?? Infinity))
      throw new SearchFailure(`takes a query of at most ${provider.maxQueryChars} characters`);
    if (/[^!-~]/.test(key))
      throw new SearchFailure('has an API key with a space or an unusual character in it', {
        aboutKey: true,
      });
    const { params = {}, headers, ...rest } = provider.request(question);
    const url = new URL(endpoint);
    for (const [name, value] of Object.entries(params)) url.searchParams.set(name, value);
    const { download } = await import('#main/net/download.ts');
    const request = {
      ...rest,
      headers: { accept: 'application/json', ...headers },
      maxBytes: () => MAX_REPLY_BYTES,
    };
    const reply = await download(url, request, bounds);
    if (reply.partial) throw new SearchFailure(`sent a reply that could not be read: ${reply.partial}`);
    const hits = await provider.read(reply, bounds.signal);
    const usable = hits.filter((hit) => /^https?:\/\/\S/i.test(hit.url) && hit.url.length <= MAX_URL_CHARS);
    if (usable.length === 0 && hits.length > 0) throw new SearchFailure(CHANGED);
    return usable.slice(0, limit).map((hit) => ({
      title: tidy(hit.title, 200),
      url: tidy(hit.url.replaceAll(' ', '%20'), MAX_URL_CHARS),
      text: tidy(hit.text, SNIPPET_CHARS),
      date: tidy(hit.date, 40),
    }));
  } catch (error) {
    bounds.signal.throwIfAborted();
    if (!(error instanceof SearchFailure)) throw new SearchFailure(`failed: ${tidy(messageOf(error), 300)}`);
    throw new SearchFailure(error.message, { aboutKey: error.aboutKey, said: tidy(error.said, 300) });
  }
}

/** The query is never repeated here: a URL in it would then pass for one that a result gave. */
export function present(title: string, hits: Hit[], remarks: string[] = []): Result {
  const summary = `${title} found ${hits.length === 0 ? 'no results' : count(hits.length, 'result')}.`;
  const outcome = `${count(hits.length, 'result')} · ${title}`;
  if (hits.length === 0) return { output: [summary, ...remarks].join(' '), outcome };
  const entries = hits.map(({ title: name, url, text, date }, index) =>
    [`${index + 1}. ${name}${date ? ` (${date})` : ''}`, url, text].filter(Boolean).join('\n'),
  );
  return {
    output: entries.join('\n\n'),
    untrustedSource: `${title} search`,
    notice: [summary, ...remarks].join(' '),
    outcome,
    sources: hits.map(({ title: name, url }) => ({ title: name, url })),
  };
}

export const sentence = (title: string, { message }: SearchFailure): string =>
  `${title} ${message.replace(/[^.?]$/, '$&.')}`;
