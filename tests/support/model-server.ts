// A scripted model that speaks OpenAI's Chat Completions, as local servers do.
import { argumentText, isJsonObject, startScriptedServer, textPieces } from './scripted-server.ts';
import type { ScriptedReply, ScriptedServer, WireFormat } from './scripted-server.ts';

interface ChatMessage {
  role: 'system' | 'developer' | 'user' | 'assistant' | 'tool';
  content: string | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string; description: string; parameters: object } }[];
}

export interface ModelServer extends ScriptedServer<ChatRequest> {
  /** Every tool result in the latest request, oldest first. */
  toolResults(): string[];
  /** The names of the tools offered in the latest request. */
  offeredTools(): string[];
}

/** `GET /v1/models` lists `models`, by default the one model `scripted`. */
export async function startModelServer(
  options: { models?: string[]; port?: number } = {},
): Promise<ModelServer> {
  const server = await startScriptedServer(chatFormat, options.port);
  const data = (options.models ?? ['scripted']).map((id) => ({ id, object: 'model' }));
  server.pages['/v1/models'] = { status: 200, body: { object: 'list', data } };
  const latest = (): ChatRequest | undefined => server.requests.at(-1);
  return {
    ...server,
    toolResults: () =>
      (latest()?.messages ?? []).filter(({ role }) => role === 'tool').map((m) => m.content ?? ''),
    offeredTools: () => (latest()?.tools ?? []).map((tool) => tool.function.name),
  };
}

/** One streamed event, for a reply's `chunks`. */
export function chatChunk(delta: object, finishReason: string | null = null): object {
  const choices = [{ index: 0, delta, finish_reason: finishReason }];
  return { id: 'chatcmpl-1', object: 'chat.completion.chunk', model: 'scripted', choices };
}

const chatFormat: WireFormat<ChatRequest> = {
  basePath: '/v1',
  replyPath: /^\/v1\/chat\/completions(\?|$)/,

  objection({ messages, tools }) {
    if (tools?.length === 0) return 'The list of tools is empty.';
    const seen = new Set<string>();
    const unanswered = new Set<string>();
    for (const { role, content, tool_calls: calls = [], tool_call_id: answers = '' } of messages) {
      if (role === 'tool') {
        if (!unanswered.delete(answers)) return `The result for "${answers}" follows no call.`;
        continue;
      }
      if (unanswered.size > 0) break;
      if (role === 'assistant' && !content && calls.length === 0) return 'A message is empty.';
      for (const { id, function: called } of calls) {
        if (!id || seen.has(id)) return `The call id "${id}" is empty or repeated.`;
        if (id.length > 40) return `The call id "${id}" is too long.`;
        if (!isJsonObject(called.arguments)) return `The arguments of "${id}" are not valid JSON.`;
        seen.add(id);
        unanswered.add(id);
      }
    }
    return unanswered.size > 0 ? `No result for ${[...unanswered].join(', ')}.` : undefined;
  },

  events(reply) {
    const { input = 10, output = 5 } = reply.usage ?? {};
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
    const calls = (reply.calls ?? []).flatMap((call, index) => {
      const id = call.id ?? `call_${index}`;
      const start = { index, id, type: 'function', function: { name: call.tool, arguments: '' } };
      const rest = { index, function: { arguments: argumentText(call) } };
      return [chatChunk({ tool_calls: [start] }), chatChunk({ tool_calls: [rest] })];
    });
    return {
      head: [
        chatChunk({ role: 'assistant', reasoning_content: reply.reasoning }),
        ...textPieces(reply).map((content) => chatChunk({ content })),
      ],
      tail: [...calls, chatChunk({}, finishReason(reply)), { choices: [], usage }, '[DONE]'],
    };
  },
};

function finishReason(reply: ScriptedReply): string {
  if (reply.cutShort) return 'length';
  return reply.calls?.length ? 'tool_calls' : 'stop';
}
