// One initialised conversation with a server. Loaded on first use, and the SDK with it.
import { setTimeout } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ElicitRequestSchema,
  LoggingMessageNotificationSchema,
  McpError,
  ToolListChangedNotificationSchema,
  type ClientRequest,
  type ElicitRequestFormParams,
  type ElicitResult,
  type Progress,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { unlessAborted } from '#main/common/abort.ts';
import { messageOf } from '#main/common/errors.ts';
import { TooLarge } from '#main/net/fetch.ts';
import type { Json } from '#main/store/settings-text.ts';
import about from '../../package.json' with { type: 'json' };
import { Denied, NotRun } from './errors.ts';
import type { Address, Command } from './launch.ts';
import type { ServerLog } from './log.ts';
import { remoteTransport, type Bearer } from './remote.ts';
import { MAX_MESSAGE_BYTES, StdioTransport } from './stdio.ts';

/** Callers limit their own time, leaving out waits for the user. The SDK's limit would be 60 seconds. */
const NO_TIMEOUT = 2 ** 31 - 1;
const MAX_TOOLS = 5000;
const PING_MS = 10_000;
const FAREWELL_MS = 1000;
/** For calls in flight to hear a refusal of their own, which proves that they did not run. */
const LAST_ANSWERS_MS = 300;

/** The SDK's schemas fail a whole list for one odd tool, and a whole result for one odd block. */
const anyResult = z.looseObject({});

export interface SessionHost {
  log: ServerLog;
  bearer: Bearer;
  onToolsChanged(session: Session): void;
  onLost(session: Session, reason: string): void;
  elicit(request: ElicitRequestFormParams, signal: AbortSignal): Promise<ElicitResult>;
}

export class Session {
  readonly #host: SessionHost;
  readonly #over = Promise.withResolvers<void>();
  #client: Client | undefined;
  #transport: Transport | undefined;
  #state: 'opening' | 'open' | 'retired' | 'closed' = 'opening';
  #lossReason: string | undefined;
  #inFlight = 0;
  #checking = false;

  constructor(host: SessionHost) {
    this.#host = host;
  }

  /** Settles once it is closed and no process of it is left. */
  get over(): Promise<void> {
    return this.#over.promise;
  }

  async open(launch: Command | Address, signal: AbortSignal): Promise<void> {
    if ('program' in launch) return this.#initialise(new StdioTransport(launch, this.#host.log), signal);
    try {
      await this.#dial(launch, signal);
    } catch (error) {
      const mayBeOlder = error instanceof StreamableHTTPError && [400, 404, 405].includes(error.code ?? 0);
      if (launch.type || !mayBeOlder) throw error;
      await this.#dial({ ...launch, type: 'sse' }, signal).catch((second: unknown) => {
        throw second instanceof Denied ? second : error;
      });
    }
  }

  /** Every page. Items are as the server sent them. */
  async listTools(signal: AbortSignal): Promise<unknown[]> {
    if (!this.#client?.getServerCapabilities()?.tools) return [];
    const tools: unknown[] = [];
    const cursors = new Set<unknown>();
    for (let cursor: string | undefined; tools.length < MAX_TOOLS;) {
      const page = await this.#request({ method: 'tools/list', params: { cursor } }, signal);
      if (Array.isArray(page.tools)) tools.push(...page.tools.slice(0, MAX_TOOLS - tools.length));
      if (typeof page.nextCursor !== 'string' || !page.nextCursor || cursors.has(page.nextCursor))
        return tools;
      cursors.add((cursor = page.nextCursor));
    }
    this.#host.log.add(`Only the first ${MAX_TOOLS} tools are used.`);
    return tools;
  }

  call(
    name: string,
    args: Json,
    signal: AbortSignal,
    onProgress: (progress: Progress) => void,
  ): Promise<Json> {
    return this.#request({ method: 'tools/call', params: { name, arguments: args } }, signal, onProgress);
  }

  throwIfLost(): void {
    if (this.#lossReason) throw new Error(this.#lossReason);
  }

  /** Closes once the requests under way have ended. */
  retire(): void {
    if (this.#state === 'open') this.#state = 'retired';
    if (this.#inFlight === 0) void this.close();
  }

  async close(): Promise<void> {
    if (this.#state === 'closed') return this.over;
    const isInUse = this.#state === 'open' && !this.#lossReason;
    this.#state = 'closed';
    const transport = this.#transport;
    if (isInUse && transport instanceof StreamableHTTPClientTransport)
      await unlessAborted(transport.terminateSession(), AbortSignal.timeout(FAREWELL_MS)).catch(() => {});
    await transport?.close().catch(() => {});
    this.#over.resolve();
  }

  async #dial(address: Address, signal: AbortSignal): Promise<void> {
    let refusal: NotRun | undefined;
    const transport = remoteTransport(address, this.#host.bearer, (heard) => (refusal = heard));
    await this.#initialise(transport, signal).catch(async (error: unknown) => {
      await transport.close();
      throw error instanceof SseError ? (refusal ?? error) : error;
    });
  }

  async #initialise(transport: Transport, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const host = this.#host;
    // No roots: a server such as server-filesystem would take them in place of the folders that the user gave it.
    const client = new Client(
      { name: 'sluice', version: about.version },
      { capabilities: { elicitation: { form: {} } } },
    );
    [this.#client, this.#transport] = [client, transport];
    client.setRequestHandler(ElicitRequestSchema, ({ params }, extra) =>
      host.elicit(params as ElicitRequestFormParams, extra.signal),
    );
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => host.onToolsChanged(this));
    client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params: { level, data } }) =>
      host.log.add(`${level}: ${typeof data === 'string' ? data : JSON.stringify(data)}`),
    );
    try {
      await unlessAborted(client.connect(transport, { timeout: NO_TIMEOUT }), signal);
    } catch (error) {
      throw this.#ending ? new Error(this.#ending) : error;
    }
    signal.throwIfAborted();
    this.#state = 'open';
    client.onclose = () => this.#lose(this.#ending ?? 'The connection closed.', 0);
    client.onerror = (error) => void this.#check(client, error);
    const server = client.getServerVersion();
    host.log.add(`Connected to ${server?.name} ${server?.version}.`);
  }

  get #ending(): string | undefined {
    return this.#transport instanceof StdioTransport ? this.#transport.ending : undefined;
  }

  async #request(
    request: ClientRequest,
    signal: AbortSignal,
    onprogress?: (progress: Progress) => void,
  ): Promise<Json> {
    signal.throwIfAborted();
    const client = this.#client;
    if (!client?.transport || this.#lossReason)
      throw new NotRun(this.#lossReason ?? 'The connection closed.');
    // The SDK never stops listening to a signal, and would later cancel a request that has long been answered.
    const pending = new AbortController();
    const cancel = (): void => pending.abort('The client no longer wants the answer.');
    signal.addEventListener('abort', cancel);
    this.#inFlight += 1;
    try {
      return await client.request(request, anyResult, {
        signal: pending.signal,
        timeout: NO_TIMEOUT,
        onprogress,
      });
    } catch (error) {
      signal.throwIfAborted();
      const isAnswer = error instanceof McpError && client.transport;
      if (isAnswer || error instanceof NotRun) throw error;
      const cause = this.#lossReason ?? messageOf(error).replace(/\.?$/, '.');
      if (request.method !== 'tools/call') throw new Error(cause);
      throw new Error(`${cause} The call may or may not have run, so it was not repeated.`);
    } finally {
      signal.removeEventListener('abort', cancel);
      if (--this.#inFlight === 0 && this.#state === 'retired') void this.close();
    }
  }

  /** HTTP has no event for a server that has gone, so after any error it is asked whether it is still there. */
  async #check(client: Client, error: Error): Promise<void> {
    if (this.#state === 'closed' || this.#lossReason) return;
    this.#host.log.add(error.message);
    // This transport would reconnect by itself, to a session that was never initialised.
    if (error instanceof SseError) return this.#lose('The server closed the connection.');
    const { message: tooLarge } = new TooLarge(MAX_MESSAGE_BYTES);
    if (error.message.includes(tooLarge)) return this.#lose(tooLarge);
    if (this.#checking || error instanceof Denied || this.#transport instanceof StdioTransport) return;
    this.#checking = true;
    await client.ping({ timeout: PING_MS }).catch((failure: unknown) => {
      if (failure instanceof NotRun && !(failure instanceof Denied)) this.#lose(failure.message);
    });
    this.#checking = false;
  }

  #lose(reason: string, graceMs = LAST_ANSWERS_MS): void {
    if (this.#state === 'closed' || this.#lossReason) return;
    this.#lossReason = reason;
    this.#host.onLost(this, reason);
    void setTimeout(graceMs).then(() => this.close());
  }
}
