// One server's life: connecting, recovering, and offering its tools to the gate.
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { inTurns, unlessAborted } from '#main/common/abort.ts';
import { messageOf } from '#main/common/errors.ts';
import { count, shorten } from '#main/common/words.ts';
import type { Gate } from '#main/gate/gate.ts';
import { defineOutsideTool } from '#main/gate/outside.ts';
import type { Result, RunContext, Tool } from '#main/gate/tool.ts';
import type { Json } from '#main/store/settings-text.ts';
import type { Store } from '#main/store/store.ts';
import type { McpStatus, McpToolSummary } from '#preload/mcp.ts';
import { Account } from './auth/account.ts';
import { Calls, describeProgress } from './calls.ts';
import { DEFAULT_TIMEOUT, type Configured } from './entry.ts';
import { Denied, NoToken, NotRun, Unreachable } from './errors.ts';
import { withGithubToken } from './github.ts';
import { expanderFor, launchFor, type Address, type Command } from './launch.ts';
import { fullName, usableTools, type ListedTool } from './listed-tools.ts';
import { ServerLog } from './log.ts';
import { toResult } from './results.ts';
import type { Session } from './session.ts';

/** After the last of these, only a call or the user tries again. */
const RETRY_MS = [250, 1000, 4000, 15_000, 60_000];
const RELIST_MS = 50;
/** A session that lasted this long was not part of a crash loop. */
const STABLE_MS = 30_000;

export interface ConnectionParts {
  store: Store;
  gate: Gate;
  onChange: () => void;
}

export class Connection {
  readonly server: Configured;
  readonly log = new ServerLog();
  readonly account: Account;
  status: McpStatus = 'disconnected';
  problem: string | undefined;
  readonly #parts: ConnectionParts;
  readonly #calls: Calls;
  readonly #listInTurn = inTurns();
  /** Also those that are opening or closing. */
  readonly #sessions = new Set<Session>();
  /** Set from `start` to `stop`. */
  #life: AbortController | undefined;
  #stopped: Promise<unknown>;
  #current: Session | undefined;
  #opening: Promise<Session> | undefined;
  #openedAt = 0;
  #retries = 0;
  #retryTimer: NodeJS.Timeout | undefined;
  #listIsStale = false;
  /** They stay on offer while it is down, since a call brings it back. */
  #tools: ListedTool[] | undefined;

  /** `after` is the end of the one that it replaces, which may hold a port or a lock. */
  constructor(server: Configured, parts: ConnectionParts, after: Promise<unknown> = Promise.resolve()) {
    this.server = server;
    this.#parts = parts;
    this.#stopped = after;
    this.#calls = new Calls(server.name);
    this.account = new Account(server, parts.store, this.log, parts.onChange);
  }

  get tools(): McpToolSummary[] {
    const { project, name } = this.server;
    const summaries = this.#tools?.map((tool) => ({
      name: tool.name,
      description: tool.description,
      hint: tool.hint,
    }));
    return summaries ?? this.#parts.store.mcp.lastTools(project, name);
  }

  /** Never rejects: `status` tells how it went. */
  async start(): Promise<void> {
    this.#life ??= new AbortController();
    this.#retries = 0;
    const opening = this.#session();
    this.#parts.gate.registry.expect(this.#source, opening);
    await opening.catch(() => {});
  }

  /** Withdraws the tools at once, and settles when no process is left. */
  async stop(): Promise<void> {
    this.#life?.abort(new Error(`${this.server.name} was disconnected.`));
    clearTimeout(this.#retryTimer);
    const closing = Array.from(this.#sessions, (session) => session.close());
    this.#stopped = Promise.allSettled([this.#stopped, this.account.settle(), ...closing]);
    this.#life = this.#current = this.#opening = this.#tools = undefined;
    this.#parts.gate.registry.provide(this.#source, []);
    this.#report('disconnected');
    await this.#stopped;
  }

  async restart(): Promise<void> {
    void this.stop();
    await this.start();
  }

  /** Asks for the list of tools again. */
  async refresh(): Promise<void> {
    const session = this.#current;
    if (!session) return this.start();
    try {
      await this.#list(session, this.#deadline());
    } catch (error) {
      this.log.add(`The tools could not be listed: ${messageOf(error)}`);
      if (this.#current !== session) return;
      this.#current = undefined;
      session.retire();
      await this.#session().catch(() => {});
    }
  }

  get #source(): string {
    return `mcp ${this.server.name} ${this.server.workspace ?? ''}`;
  }

  get #timeout(): number {
    return this.server.entry.timeout ?? DEFAULT_TIMEOUT;
  }

  #deadline(): AbortSignal {
    const life = this.#life?.signal ?? AbortSignal.abort();
    return AbortSignal.any([life, AbortSignal.timeout(Math.ceil(this.#timeout * 1000))]);
  }

  /** The session in use. Everyone who finds none shares one attempt. */
  async #session(mayRepeat = true): Promise<Session> {
    const life = this.#life?.signal;
    if (!life)
      throw new Error(`${this.server.name} is disconnected. The user can connect it in Settings > MCP.`);
    if (this.#current) return this.#current;
    return (this.#opening ??= this.#open(life, mayRepeat));
  }

  async #open(life: AbortSignal, mayRepeat: boolean): Promise<Session> {
    clearTimeout(this.#retryTimer);
    this.#report('connecting');
    const signal = this.#deadline();
    try {
      const session = await this.#attempt(signal).catch((error: unknown) => {
        if (mayRepeat && error instanceof Denied) return this.#attempt(signal);
        throw error;
      });
      life.throwIfAborted();
      [this.#current, this.#opening, this.#openedAt] = [session, undefined, Date.now()];
      this.#report('connected');
      if (this.#listIsStale) void this.refresh();
      return session;
    } catch (error) {
      life.throwIfAborted();
      this.#opening = undefined;
      const late = `It did not answer within ${count(this.#timeout, 'second')} (its timeout).`;
      this.#fail(signal.aborted ? new Error(late) : error);
      if (this.#tools || error instanceof Unreachable) this.#retryLater();
      throw new Error(`${this.server.name} is not connected. ${this.problem}`);
    }
  }

  async #attempt(signal: AbortSignal): Promise<Session> {
    const { server, log, account } = this;
    const prepare = async (): Promise<Command | Address> => {
      await this.#stopped;
      const launch = await launchFor(server, await expanderFor(server, this.#parts.store.settings, log), log);
      return withGithubToken(server.entry, launch, account, log);
    };
    const [{ Session }, launch] = await unlessAborted(
      Promise.all([import('./session.ts'), prepare()]),
      signal,
    );
    signal.throwIfAborted();
    const session = new Session({
      log,
      bearer: account,
      elicit: (request, withdrawn) => this.#calls.elicit(request, withdrawn),
      onToolsChanged: (changed) => this.#onToolsChanged(changed),
      onLost: (lost, reason) => this.#onLost(lost, reason),
    });
    this.#sessions.add(session);
    void session.over.then(() => this.#sessions.delete(session));
    try {
      await session.open(launch, signal);
      await this.#list(session, signal);
      return session;
    } catch (error) {
      void session.close();
      throw error;
    }
  }

  #list(session: Session, signal: AbortSignal): Promise<void> {
    return this.#listInTurn(async () => {
      this.#listIsStale = false;
      const listed = await session.listTools(signal);
      // For hundreds of tools each step takes a while, so the main thread is let go between them.
      await setImmediate();
      const tools = usableTools(listed, this.server, this.log);
      await setImmediate();
      const defined = tools.map((tool) => this.#define(tool));
      await setImmediate();
      signal.throwIfAborted();
      session.throwIfLost();
      if (!isDeepStrictEqual(tools, this.#tools)) this.#offer(tools, defined);
    }, signal);
  }

  #define(tool: ListedTool): Tool {
    const { name: group, project, workspace } = this.server;
    return defineOutsideTool({
      ...tool,
      name: fullName(group, tool.name),
      group,
      project,
      workspace,
      call: (args, context) => this.#call(tool, args, context),
    });
  }

  #offer(tools: ListedTool[], defined: Tool[]): void {
    const { gate, store, onChange } = this.#parts;
    this.#tools = tools;
    store.mcp.rememberTools(this.server.project, this.server.name, this.tools);
    for (const problem of gate.registry.provide(this.#source, defined)) this.log.add(problem);
    gate.permissions.pins.review(defined);
    onChange();
  }

  async #call(tool: ListedTool, args: Json, context: RunContext): Promise<Result> {
    const redact = (text: string): string => this.log.redact(text);
    const send = async (signal: AbortSignal, isFirst: boolean): Promise<Json> => {
      const session = await unlessAborted(this.#session(isFirst), signal);
      if (!this.#tools?.some((now) => isDeepStrictEqual(now, tool)))
        throw new Error('The server changed or withdrew this tool just now, so the call did not run.');
      try {
        return await session.call(tool.name, args, signal, (step) =>
          context.progress(redact(describeProgress(step))),
        );
      } catch (error) {
        if (!(error instanceof NotRun)) throw error;
        if (!isFirst) {
          if (error instanceof Denied && error.wantsSignIn) this.#fail(error);
          throw new Error(`${this.#explain(error)} The call did not run.`);
        }
        if (this.#current === session) this.#current = undefined;
        session.retire();
        return send(signal, false);
      }
    };
    try {
      const answer = await this.#calls.run(context, this.#timeout, (signal) => send(signal, true));
      if (this.status === 'sign-in' && this.#current) this.#report('connected');
      return toResult(answer, context.limits, redact);
    } catch (error) {
      throw new Error(redact(messageOf(error)));
    }
  }

  /** A burst of notices costs one more listing, not one each. */
  #onToolsChanged(session: Session): void {
    if (this.#listIsStale) return;
    this.#listIsStale = true;
    setTimeout(
      () => this.#listIsStale && session === this.#current && void this.refresh(),
      RELIST_MS,
    ).unref();
  }

  #onLost(session: Session, reason: string): void {
    if (session !== this.#current) return;
    this.#current = undefined;
    if (Date.now() - this.#openedAt > STABLE_MS) this.#retries = 0;
    this.#fail(new Error(reason));
    this.#retryLater();
  }

  #retryLater(): void {
    const delay = RETRY_MS[this.#retries];
    if (delay === undefined || this.status === 'sign-in') return;
    this.#retries += 1;
    this.#retryTimer = setTimeout(() => void this.#session().catch(() => {}), delay).unref();
  }

  #explain(error: unknown): string {
    const message = shorten(this.log.redact(messageOf(error)).replace(/\s+/g, ' '), 500);
    if (!(error instanceof Denied && error.wantsSignIn)) return message;
    return this.account.canSignIn
      ? `${message} Sign in from Settings > MCP, or with \`sluice mcp login ${this.server.name}\`.`
      : `${message} Edit it in Settings > MCP to give it one.`;
  }

  #fail(error: unknown): void {
    if (error instanceof Denied) this.account.challenge = error.challenge;
    const problem = this.#explain(error);
    this.log.add(problem);
    const wantsToken = error instanceof NoToken || (error instanceof Denied && error.wantsSignIn);
    this.#report(wantsToken ? 'sign-in' : 'failed', problem);
  }

  #report(status: McpStatus, problem?: string): void {
    [this.status, this.problem] = [status, problem];
    this.#parts.onChange();
  }
}
