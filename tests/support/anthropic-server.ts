// A scripted model that speaks Anthropic's Messages API, and binds each thinking block to its prefix.
import { createHash } from 'node:crypto';
import { argumentText, startScriptedServer, textPieces } from './scripted-server.ts';
import type { ScriptedServer, WireFormat } from './scripted-server.ts';

interface Block {
  type: string;
  text?: string;
  id?: string;
  input?: object;
  tool_use_id?: string;
  signature?: string;
  cache_control?: object;
  content?: string | Block[];
  tool_name?: string;
}

interface MessagesRequest {
  model: string;
  system?: Block[];
  tools?: { name: string; defer_loading?: boolean }[];
  messages: { role: 'user' | 'assistant'; content: Block[] }[];
}

export function startAnthropicServer(): Promise<ScriptedServer<MessagesRequest>> {
  return startScriptedServer(format);
}

/** Covers everything before the message at `index`, apart from cache marks and tools not yet referred to. */
function signature({ model, system, tools, messages }: MessagesRequest, index: number): string {
  const before = messages.slice(0, index);
  const referred = before.flatMap(({ content }) => content.flatMap(referencesIn));
  const seen = tools?.filter(({ name, defer_loading: deferred }) => !deferred || referred.includes(name));
  const prefix = JSON.stringify([model, system, seen, before], (key, value) =>
    key === 'cache_control' ? undefined : value,
  );
  return createHash('sha256').update(prefix).digest('hex');
}

function referencesIn({ content }: Block): string[] {
  return Array.isArray(content) ? content.flatMap((block) => block.tool_name ?? []) : [];
}

function idsIn(blocks: Block[] = [], field: 'id' | 'tool_use_id'): string {
  return blocks.flatMap((block) => block[field] ?? []).join();
}

const format: WireFormat<MessagesRequest> = {
  basePath: '/v1',
  replyPath: /^\/v1\/messages$/,

  objection(body, headers) {
    if (!headers['anthropic-version']) return 'The version header is missing.';
    if (JSON.stringify(body).split('"cache_control"').length > 5) return 'Over four cache marks.';
    for (const [index, { content }] of body.messages.entries()) {
      if (content.length === 0) return 'A message is empty.';
      if (idsIn(content, 'id') !== idsIn(body.messages[index + 1]?.content, 'tool_use_id')) {
        return 'Calls and results do not pair up.';
      }
      for (const block of content) {
        if (block.type === 'text' && !block.text?.trim()) return 'A text block is blank.';
        if (block.type === 'tool_use' && block.input?.constructor !== Object) return 'Input is no object.';
        const references = referencesIn(block);
        if (references.length > 0 && references.length !== block.content?.length)
          return 'References are mixed with other content.';
        if (references.some((name) => !body.tools?.some((tool) => tool.name === name)))
          return 'A reference names no tool.';
        if (block.type === 'thinking' && block.signature !== signature(body, index)) {
          return 'A thinking block is bound to another prefix.';
        }
      }
    }
    return undefined;
  },

  events(reply, body) {
    const { input = 10, output = 5 } = reply.usage ?? {};
    let count = 0;
    function block(start: object, deltas: object[]): object[] {
      const index = count++;
      return [
        { type: 'content_block_start', index, content_block: start },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }
    const message = { id: 'msg_1', model: body.model, role: 'assistant', usage: { input_tokens: input } };
    const head: object[] = [{ type: 'message_start', message }];
    if (reply.reasoning) {
      const thinking = { type: 'thinking_delta', thinking: reply.reasoning };
      const signed = { type: 'signature_delta', signature: signature(body, body.messages.length) };
      head.push(...block({ type: 'thinking', thinking: '' }, [thinking, signed]));
    }
    if (reply.text) {
      const deltas = textPieces(reply).map((text) => ({ type: 'text_delta', text }));
      head.push(...block({ type: 'text', text: '' }, deltas));
    }
    const calls = (reply.calls ?? []).flatMap((call, index) =>
      block({ type: 'tool_use', id: call.id ?? `toolu_${index}`, name: call.tool, input: {} }, [
        { type: 'input_json_delta', partial_json: argumentText(call) },
      ]),
    );
    const reason = reply.cutShort ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
    const end = { type: 'message_delta', delta: { stop_reason: reason }, usage: { output_tokens: output } };
    return { head, tail: [...calls, end, { type: 'message_stop' }] };
  },
};
