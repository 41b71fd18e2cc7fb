// Sluice's own tools as an MCP server on standard input and output. Each call takes the gate's one road.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type CallToolResult,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { shorten } from '#main/common/words.ts';
import type { Approver } from '#main/gate/approver.ts';
import type { Gate } from '#main/gate/gate.ts';
import type { CallOutcome } from '#main/gate/outcomes.ts';
import { isOutsideName } from '#main/gate/outside.ts';
import { Turn, type TurnOptions } from '#main/gate/turn.ts';
import type { Approval } from '#preload/prompts.ts';
import about from '../../package.json' with { type: 'json' };
import { elicitingApprover } from './serve-approver.ts';

interface Served extends Pick<TurnOptions, 'workspace' | 'mode'> {
  gate: Gate;
}

/** These serve a chat of Sluice's own: the client has its own tool search, and nobody would see the checklist. */
const FOR_CHATS = ['search_tools', 'todo_write'];

/** The client has its own ways to other servers, one of which may be this one. */
const isServed = (name: string): boolean => !FOR_CHATS.includes(name) && !isOutsideName(name);

function listed({ gate, workspace }: Served): Tool[] {
  return gate
    .offered(new Turn({ workspace }))
    .filter(({ name }) => isServed(name))
    .map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: parameters as Tool['inputSchema'],
    }));
}

function toResult({ status, output, images = [] }: CallOutcome): CallToolResult {
  const pictures = images.map(({ data, mediaType }) => ({
    type: 'image' as const,
    data,
    mimeType: mediaType,
  }));
  return { content: [{ type: 'text', text: output }, ...pictures], isError: status !== 'ok' };
}

/** One client, from its greeting until it hangs up. */
export class ClientSession {
  readonly #server: Server;
  readonly #greeted = Promise.withResolvers<void>();
  readonly #served = Promise.withResolvers<Served>();
  readonly #ended = Promise.withResolvers<void>();
  readonly #calls = new Set<Promise<unknown>>();
  /** As in a chat: once the client's model has met untrusted content, it has for good. */
  #untrusted = false;

  constructor(workspace: string) {
    const server = new Server(
      { name: 'sluice', version: about.version },
      {
        capabilities: { tools: { listChanged: true } },
        instructions: `These tools work in ${workspace}, under the user's permissions. Paths are relative to that folder. Respect a refusal.`,
      },
    );
    this.#server = server;
    server.oninitialized = this.#greeted.resolve;
    server.setRequestHandler(ListToolsRequestSchema, async () => ({
      tools: listed(await this.#whenServed()),
    }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
      const progressToken = params._meta?.progressToken;
      let progress = 0;
      const onChange: TurnOptions['onChange'] = ({ status, live }) => {
        if (progressToken === undefined || (status !== 'waiting' && status !== 'running')) return;
        const update = { progressToken, progress: ++progress, message: live ?? status };
        sendNotification({ method: 'notifications/progress', params: update }).catch(() => {});
      };
      const result = this.#call(params.name, params.arguments, { signal, onChange });
      const over: Promise<boolean> = Promise.allSettled([result]).then(() => this.#calls.delete(over));
      this.#calls.add(over);
      return result;
    });
  }

  /** Waits for the client's greeting, which tells whether it can put a question to its user. */
  async open(describe: (approval: Approval) => string, stop: AbortSignal): Promise<Approver | undefined> {
    // Closing aborts the calls under way.
    this.#server.onclose = this.#ended.resolve;
    const close = (): void => void this.#server.close();
    process.stdin.once('end', close);
    stop.addEventListener('abort', close);
    await this.#server.connect(new StdioServerTransport());
    await Promise.race([this.#greeted.promise, this.#ended.promise]);
    return (
      this.#server.getClientCapabilities()?.elicitation?.form && elicitingApprover(this.#server, describe)
    );
  }

  /** Settles once the client has gone and its calls are on record. */
  async serve(served: Served): Promise<void> {
    const names = (): string =>
      listed(served)
        .map(({ name }) => name)
        .join();
    let announced = names();
    const stopFollowing = served.gate.permissions.changed.on(() => {
      if (announced === names()) return;
      announced = names();
      this.#server.sendToolListChanged().catch(() => {});
    });
    this.#served.resolve(served);
    await this.#ended.promise;
    await Promise.all(this.#calls);
    stopFollowing();
  }

  #whenServed(): Promise<Served> {
    // Some clients ask before they have finished their greeting.
    this.#greeted.resolve();
    return this.#served.promise;
  }

  async #call(
    name: string,
    args: object = {},
    options: Pick<TurnOptions, 'signal' | 'onChange'>,
  ): Promise<CallToolResult> {
    const { gate, ...where } = await this.#whenServed();
    if (!isServed(name) || !gate.registry.find(name))
      throw new McpError(ErrorCode.InvalidParams, `There is no tool called ${shorten(name, 80)}.`);
    const turn = new Turn({ ...where, ...options });
    turn.untrusted = this.#untrusted;
    const outcome = await gate.call(name, JSON.stringify(args), turn);
    this.#untrusted ||= turn.untrusted;
    return toResult(outcome);
  }
}
