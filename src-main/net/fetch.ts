// The HTTP client in the shape of `fetch`, for libraries that take one.
import { size } from '#main/common/words.ts';
import { send, type HttpRequest, type HttpResponse } from './http.ts';

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

export class TooLarge extends Error {
  constructor(maxBytes: number) {
    super(`The answer is over ${size(maxBytes)}. Ask for less.`);
  }
}

const WITHOUT_BODY = [204, 205, 304];

function streamOf(body: HttpResponse['body'], maxBytes: number): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<Buffer> = body[Symbol.asyncIterator]();
  let bytes = 0;
  return new ReadableStream({
    async pull(stream) {
      const { done, value } = await chunks.next();
      if (done) return stream.close();
      if ((bytes += value.length) <= maxBytes) return stream.enqueue(value);
      body.destroy();
      throw new TooLarge(maxBytes);
    },
    cancel: () => void body.destroy(),
  });
}

/** Follows no redirect. A body is text or a form. */
export async function fetchUpTo(
  maxBytes: number,
  url: string | URL,
  init: RequestInit = {},
): Promise<Response> {
  const { statusCode, headers, body } = await send(String(url), {
    method: init.method as HttpRequest['method'],
    headers: { 'user-agent': 'Sluice', ...Object.fromEntries(new Headers(init.headers)) },
    body: (init.body as string | URLSearchParams | undefined)?.toString(),
    signal: init.signal ?? undefined,
  });
  // A body that nobody reads may still fail.
  body.on('error', () => {});
  const isEmpty = WITHOUT_BODY.includes(statusCode);
  if (isEmpty) await body.dump();
  return new Response(isEmpty ? null : streamOf(body, maxBytes), {
    status: statusCode,
    headers: Object.entries(headers).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    ),
  });
}
