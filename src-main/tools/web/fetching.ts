// What web_fetch and http_fetch share: planning a GET, making it, and reporting on it.
import * as z from 'zod';
import { UsageError } from '#main/common/errors.ts';
import { size } from '#main/common/words.ts';
import { contacts } from '#main/gate/hosts.ts';
import type { Limits } from '#main/gate/limits.ts';
import type { Plan, PlanContext, Result, RunContext } from '#main/gate/tool.ts';
import { isLoopback } from '#main/net/addresses.ts';
import type { Download } from '#main/net/download.ts';
import type { Excerpt, Wanted } from './page/excerpt.ts';

const PAGE_BYTES = 48 * 1024;
const MAX_PAGE_BYTES = 128 * 1024;
const MAX_TEXT_BYTES = 5 * 2 ** 20;
const MAX_FILE_BYTES = 32 * 2 ** 20;
/** What the result limit needs for a notice and a status line. */
const SPARE_CHARS = 1000;

export const fetchArguments = z.object({
  url: z.string().trim().min(1).max(8000),
  max_bytes: z.int().min(1).optional(),
  offset: z.int().min(0).optional(),
});

export interface FetchPlan extends Plan {
  url: URL;
  seconds: number;
  maxBytes: number | undefined;
  offset: number;
}

export function parseUrl(written: string): URL {
  const hasScheme = /^[a-z][a-z\d+-]*:(?!\d+([/?#]|$))/i.test(written);
  const url = URL.parse(hasScheme ? written : `https://${written}`);
  if (!url || !/^https?:$/.test(url.protocol) || /^[/\\]/.test(written))
    throw new UsageError('url must be an http or https address, such as https://example.com/page.');
  // Also because https://known.example@other.example reads like another host than it is.
  if (url.username || url.password) throw new UsageError('url must not hold a user name or a password.');
  // A dev server seldom has a certificate.
  if (!hasScheme && isLoopback(url)) url.protocol = 'http:';
  url.hash = '';
  return url;
}

export function planFetch(args: z.output<typeof fetchArguments>, context: PlanContext): FetchPlan {
  const url = parseUrl(args.url);
  return {
    action: { verb: 'Fetch', past: 'Fetched', subject: url.href },
    effects: [contacts(url, context)],
    url,
    seconds: context.settings.executor.timeout,
    maxBytes: args.max_bytes,
    offset: args.offset ?? 0,
  };
}

export async function get(
  plan: FetchPlan,
  accept: string,
  { reach, signal, after }: RunContext,
): Promise<Download> {
  const { download } = await import('#main/net/download.ts');
  // A PDF cannot be read from its beginning alone.
  const maxBytes = (type: string): number =>
    /pdf|octet-stream/.test(type) ? MAX_FILE_BYTES : MAX_TEXT_BYTES;
  return download(
    plan.url,
    { headers: { accept }, maxBytes, reach },
    { signal, after, seconds: plan.seconds },
  );
}

export function wantedBy({ maxBytes, offset }: FetchPlan, limits: Limits): Wanted {
  const asked = limits.lifted ? (maxBytes ?? Infinity) : Math.min(maxBytes ?? PAGE_BYTES, MAX_PAGE_BYTES);
  return { offset, room: Math.min(asked, limits.resultChars - SPARE_CHARS), limits };
}

/** `excerpt.text` is the server's; every word of the notice is Sluice's own. */
export function report({ url, status, partial }: Download, excerpt: Excerpt & { title?: string }): Result {
  const failure = status >= 300 ? `HTTP ${status}` : undefined;
  const notices = [
    failure && `The server answered ${failure}.`,
    partial && `Only the beginning of the reply was read: ${partial}.`,
    excerpt.notice,
  ];
  return {
    output: excerpt.text,
    untrustedSource: url.href,
    notice: notices.filter(Boolean).join(' ') || undefined,
    outcome: size(Buffer.byteLength(excerpt.text)),
    cutOff: failure,
    sources: failure ? undefined : [{ title: excerpt.title ?? '', url: url.href }],
  };
}
