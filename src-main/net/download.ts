// A whole reply for a tool: each hop permitted, and bounded in time and in size once unpacked.
import { pipeline, type Readable, type Transform } from 'node:stream';
import { MIMEType } from 'node:util';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import { unlessAborted } from '#main/common/abort.ts';
import { codeOf } from '#main/common/errors.ts';
import { count, size } from '#main/common/words.ts';
import { basicCredentials } from './addresses.ts';
import { send, type HttpRequest, type HttpResponse } from './http.ts';
import type { Route } from './route.ts';

export interface Bounds {
  signal: AbortSignal;
  /** The reply must start within a half of this and then end within a third, which leaves time to read it. */
  seconds: number;
  /** Calls back after that many seconds. Returns the function that cancels it. */
  after: (seconds: number, expire: () => void) => () => void;
}

export interface DownloadRequest extends Omit<HttpRequest, 'signal'> {
  maxBytes: (mediaType: string) => number;
  /**
   * Finds the way to each hop, or throws. Without it the URL is one that the user configured, and a
   * redirect is returned as it is.
   */
  reach?: (url: URL) => Promise<Route>;
}

export interface Download {
  /** After redirects. */
  url: URL;
  status: number;
  headers: HttpResponse['headers'];
  /** Empty if the server named none. */
  mediaType: string;
  charset?: string;
  bytes: Buffer;
  /** Why `bytes` are only the beginning: "it is over 5 MB". */
  partial?: string;
}

const MAX_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

const USUAL_HEADERS = { 'user-agent': 'Sluice/0.1 (desktop assistant)', 'accept-encoding': 'gzip, br' };

/** A stream that was cut short gives what it has. */
const unzip = (): Transform => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
const UNPACKERS = new Map([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', () => createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })],
]);

const CAUSES: Record<string, string> = {
  ENOTFOUND: 'there is no such host',
  EAI_AGAIN: 'its name could not be looked up. Is this machine online?',
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was reset',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak https on that port',
  UND_ERR_SOCKET: 'it closed the connection',
  UND_ERR_CONNECT_TIMEOUT: 'connecting took too long',
  UND_ERR_ABORTED: 'the proxy refused to connect to it',
};

/** Goes by the code: a message can quote a key in the URL, or words from a server's certificate. */
export function explain(error: unknown, { host }: { host: string }): unknown {
  const code = codeOf(error);
  if (!code) return error;
  const cause =
    CAUSES[code] ?? (/CERT|SIGNATURE/.test(code) ? `its certificate is not valid (${code})` : code);
  return new Error(`${host} could not be reached: ${cause.replace(/[^?]$/, '$&.')}`);
}

function typeOf({ headers }: HttpResponse): Pick<Download, 'mediaType' | 'charset'> {
  try {
    const { essence, params } = new MIMEType([headers['content-type']].flat().at(-1) ?? '');
    return { mediaType: essence, charset: params.get('charset') ?? undefined };
  } catch {
    return { mediaType: '' };
  }
}

function unpacked({ headers, body }: HttpResponse): Readable {
  const coding = String(headers['content-encoding'] ?? '').toLowerCase();
  const unpacker = UNPACKERS.get(coding);
  return unpacker ? pipeline(body, unpacker(), () => {}) : body;
}

const discard = ({ body }: HttpResponse): void => void body.on('error', () => {}).destroy();

async function follow(
  start: URL,
  request: DownloadRequest,
  signal: AbortSignal,
): Promise<[URL, HttpResponse]> {
  const { reach, method, body } = request;
  const authorization = basicCredentials(start);
  const ownHeaders = { ...(authorization && { authorization }), ...request.headers };
  for (let url = start, hops = 0; hops <= MAX_REDIRECTS; hops++) {
    // Whatever the caller added may be a credential, and stays with the origin that it was meant for.
    const own = url.origin === start.origin ? ownHeaders : { accept: request.headers?.accept ?? '*/*' };
    const options = { ...(hops === 0 && { method, body }), headers: { ...USUAL_HEADERS, ...own }, signal };
    const hop = async (): Promise<HttpResponse> => send(url.href, options, await reach?.(url));
    const response = await unlessAborted(hop(), signal).catch((error: unknown) => {
      // After a redirect the host is a stranger's words.
      throw signal.aborted
        ? signal.reason
        : explain(error, hops === 0 ? url : { host: 'The redirect’s target' });
    });
    const { location } = response.headers;
    if (!reach || !REDIRECTS.has(response.statusCode) || typeof location !== 'string') return [url, response];
    discard(response);
    const next = URL.parse(location, url.href);
    if (!next || !/^https?:$/.test(next.protocol))
      throw new Error(`${start.host} redirects to something that is not an http or https address.`);
    url = Object.assign(next, { username: '', password: '', hash: '' });
  }
  throw new Error(`${start.host} redirects more than ${MAX_REDIRECTS} times.`);
}

async function collect(
  response: HttpResponse,
  maxBytes: number,
  { seconds, after }: Bounds,
): Promise<Pick<Download, 'bytes' | 'partial'>> {
  const chunks: Buffer[] = [];
  let length = 0;
  let partial: string | undefined;
  const cancel = after(seconds / 3, () => {
    partial = `it was still arriving after ${count(Math.ceil(seconds / 3), 'second')}`;
    discard(response);
  });
  try {
    for await (const chunk of unpacked(response) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((length += chunk.length) <= maxBytes) continue;
      partial = `it is over ${size(maxBytes)}`;
      break;
    }
  } catch {
    partial ??= 'it broke off or was damaged on the way';
  }
  cancel();
  discard(response);
  return { bytes: Buffer.concat(chunks, Math.min(length, maxBytes)), partial };
}

/** A reply that is too long, too slow or broken gives its beginning. Any status is a reply. */
export async function download(start: URL, request: DownloadRequest, bounds: Bounds): Promise<Download> {
  const silence = new AbortController();
  const wait = bounds.seconds / 2;
  const cancel = bounds.after(wait, () =>
    silence.abort(new Error(`${start.host} did not answer within ${count(Math.ceil(wait), 'second')}.`)),
  );
  const signal = AbortSignal.any([bounds.signal, silence.signal]);
  const [url, response] = await follow(start, request, signal).finally(cancel);
  const type = typeOf(response);
  const content = await collect(response, request.maxBytes(type.mediaType), bounds);
  bounds.signal.throwIfAborted();
  return { url, status: response.statusCode, headers: response.headers, ...type, ...content };
}
