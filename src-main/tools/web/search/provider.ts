import * as z from 'zod';
import type { Download, DownloadRequest } from '#main/net/download.ts';

export interface Hit {
  title: string;
  url: string;
  text?: string | null;
  date?: string | null;
}

export interface Question {
  query: string;
  limit: number;
  /** Empty for a provider that takes none. */
  key: string;
}

/** One search service's wire format. */
export interface Provider {
  title: string;
  /** Absent if the user must give one. */
  baseUrl?: string;
  path: string;
  needs?: 'key' | 'address';
  /** The environment variable that can give what it needs. */
  variable?: string;
  maxQueryChars?: number;
  request(
    question: Question,
  ): Pick<DownloadRequest, 'method' | 'headers' | 'body'> & { params?: Record<string, string> };
  /** An empty list only where the service says that it found nothing. Otherwise throws a SearchFailure. */
  read(reply: Download, signal: AbortSignal): Hit[] | Promise<Hit[]>;
}

/** Its message follows the provider's name. */
export class SearchFailure extends Error {
  /** The service's own words. */
  readonly said: string | null | undefined;
  /** Another key would mend it. */
  readonly aboutKey: boolean;

  constructor(
    message: string,
    { said, aboutKey = false }: { said?: string | null; aboutKey?: boolean } = {},
  ) {
    super(message);
    this.said = said;
    this.aboutKey = aboutKey;
  }
}

export const CHANGED = 'sent a reply that Sluice does not understand; its format may have changed';

export const text = z.string().nullish();

/** One odd row, such as an answer with no link, spoils nothing. If all are odd, the format has changed. */
export function rowsOf<Row>(row: z.ZodType<Row>): z.ZodType<Row[]> {
  return z
    .array(row.nullable().catch(null))
    .refine((rows) => rows.length === 0 || rows.some(Boolean))
    .transform((rows) => rows.filter((kept) => kept !== null));
}

/** Undefined if the reply is not JSON of that shape. */
export function jsonOf<Shape extends z.ZodType>(
  { bytes }: Download,
  shape: Shape,
): z.output<Shape> | undefined {
  try {
    return shape.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}

export function expectJson<Shape extends z.ZodType>(reply: Download, shape: Shape): z.output<Shape> {
  const value = jsonOf(reply, shape);
  if (value === undefined) throw new SearchFailure(CHANGED);
  return value;
}

export const badKey = (said?: string | null): SearchFailure =>
  new SearchFailure('refused the API key', { said, aboutKey: true });

/** What a status means where the service gives it no meaning of its own. */
export function expectSuccess({ status, headers }: Download, said?: string | null): void {
  if (status === 200) return;
  const wait = Number(headers['retry-after']);
  const problem =
    status === 429
      ? `has reached its rate limit or quota; try again ${wait > 0 ? `in ${wait} s` : 'later'}`
      : status >= 500
        ? 'is having an outage'
        : status >= 300 && status < 400
          ? 'redirected the search, which is not followed; check its base_url'
          : 'refused the search';
  throw new SearchFailure(`${problem} (HTTP ${status})`, { said });
}

export const postJson = (key: string, body: object): ReturnType<Provider['request']> => ({
  method: 'POST',
  headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
  body: JSON.stringify(body),
});
