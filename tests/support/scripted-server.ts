// A loopback model server that plays queued replies. Each wire format builds on it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface ScriptedCall {
  tool: string;
  /** A string is sent as it is, so it may be broken JSON. */
  args?: object | string;
  id?: string;
}

/** A promise to wait for, or a function that is called on reaching that point and then awaited. */
type Pause = Promise<unknown> | (() => unknown);

export interface ScriptedReply {
  /** An array is streamed an element at a time. */
  text?: string | string[];
  reasoning?: string;
  calls?: ScriptedCall[];
  usage?: { input: number; output: number };
  /** End as if the output limit was reached. */
  cutShort?: boolean;
  /** Wait before sending anything. */
  before?: Pause;
  /** Wait after the text, before the calls and the end. */
  afterText?: Pause;
  /** After the text: stay silent, reset the connection, or close it properly but too soon. */
  fault?: 'hang' | 'reset' | 'truncate';
  /** Answer with this instead of a stream. */
  error?: HttpAnswer;
  /** Send exactly these events: an object as JSON, a string as the data itself. */
  chunks?: (object | string)[];
}

export interface HttpAnswer {
  status: number;
  body?: object | string;
  headers?: Record<string, string>;
}

export interface WireFormat<Body> {
  /** The path of the base URL, such as `/v1`. */
  basePath: string;
  /** Matches the path that replies are asked at. */
  replyPath: RegExp;
  /** Why the real service would refuse this request, if it would. */
  objection(body: Body, headers: IncomingHttpHeaders): string | undefined;
  /** A reply's events up to the end of its text, and those after it. */
  events(reply: ScriptedReply, body: Body): { head: (object | string)[]; tail: (object | string)[] };
}

export interface Exchange {
  url: string;
  headers: IncomingHttpHeaders;
  /** `performance.now()` when the whole request had arrived, and when the reply ended. */
  receivedAt: number;
  answeredAt?: number;
  /** Settles when the reply is over or the client has hung up. */
  closed: Promise<unknown>;
}

export interface ScriptedServer<Body> {
  /** The base URL to give a provider. */
  url: string;
  /** The body of each request for a reply, and beside it the rest of that exchange. */
  requests: Body[];
  exchanges: Exchange[];
  /** Answers to GET, by path with its query. Tests may add and replace them. */
  pages: Record<string, HttpAnswer>;
  reply(...replies: ScriptedReply[]): void;
  /** Rejects if a request was unscripted or malformed, so that neither goes unnoticed. */
  close(): Promise<void>;
}

export async function startScriptedServer<Body>(
  format: WireFormat<Body>,
  port = 0,
): Promise<ScriptedServer<Body>> {
  const script: ScriptedReply[] = [];
  const requests: Body[] = [];
  const exchanges: Exchange[] = [];
  const pages: Record<string, HttpAnswer> = {};
  const problems: string[] = [];

  function refuse(response: ServerResponse, message: string): void {
    problems.push(message);
    send(response, { status: 400, body: { error: { type: 'invalid_request_error', message } } });
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '', method, headers } = request;
    if (method !== 'POST' || !format.replyPath.test(url)) {
      return send(response, pages[url] ?? { status: 404, body: '404 page not found' });
    }
    const closed = new Promise((resolve) => response.once('close', resolve));
    const chunks: Buffer[] = [];
    await once(
      request.on('data', (chunk: Buffer) => chunks.push(chunk)),
      'end',
    );
    const exchange: Exchange = { url, headers, receivedAt: performance.now(), closed };
    const body = JSON.parse(Buffer.concat(chunks).toString()) as Body;
    requests.push(body);
    exchanges.push(exchange);

    const objection = format.objection(body, headers);
    if (objection) return refuse(response, objection);
    const reply = script.shift();
    if (!reply) return refuse(response, `No reply is scripted for request ${requests.length}.`);

    if (reply.before) await wait(reply.before);
    if (reply.error) return send(response, reply.error);
    const { head, tail } = reply.chunks ? { head: reply.chunks, tail: [] } : format.events(reply, body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    await new Promise((resolve) => response.write(toStream(head), resolve));
    if (reply.afterText) await wait(reply.afterText);
    if (reply.fault === 'hang') return;
    exchange.answeredAt = performance.now();
    if (reply.fault === 'reset') request.socket.resetAndDestroy();
    else response.end(reply.fault === 'truncate' ? '' : toStream(tail));
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      // A client may hang up, or be killed, halfway through its request.
      if (request.complete) problems.push(String(error));
      response.destroy();
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${format.basePath}`,
    requests,
    exchanges,
    pages,
    reply: (...replies) => void script.push(...replies),
    async close() {
      const stopped = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await stopped;
      if (problems.length > 0) throw new Error(`Model server: ${problems.splice(0).join(' ')}`);
    },
  };
}

export function textPieces(reply: ScriptedReply): string[] {
  return [reply.text ?? []].flat();
}

export function argumentText(call: ScriptedCall): string {
  return typeof call.args === 'string' ? call.args : JSON.stringify(call.args ?? {});
}

export function isJsonObject(text: string): boolean {
  try {
    return JSON.parse(text)?.constructor === Object;
  } catch {
    return false;
  }
}

function wait(pause: Pause): unknown {
  return typeof pause === 'function' ? pause() : pause;
}

function toText(data: object | string): string {
  return typeof data === 'string' ? data : JSON.stringify(data);
}

function toStream(events: (object | string)[]): string {
  return events.map((event) => `data: ${toText(event)}\n\n`).join('');
}

function send(response: ServerResponse, { status, body = '', headers }: HttpAnswer): void {
  const type = typeof body === 'string' ? 'text/plain' : 'application/json';
  response.writeHead(status, { 'content-type': type, ...headers }).end(toText(body));
}
