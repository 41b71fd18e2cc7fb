// A scripted model that speaks OpenAI's Responses API, and stores nothing.
import { argumentText, isJsonObject, startScriptedServer, textPieces } from './scripted-server.ts';
import type { ScriptedServer, WireFormat } from './scripted-server.ts';

interface ResponsesRequest {
  model: string;
  store?: boolean;
  include?: string[];
  input: { type?: string; call_id?: string; arguments?: string; encrypted_content?: string }[];
}

export function startResponsesServer(): Promise<ScriptedServer<ResponsesRequest>> {
  return startScriptedServer(format);
}

const format: WireFormat<ResponsesRequest> = {
  basePath: '/v1',
  replyPath: /^\/v1\/responses$/,

  objection({ model, input }) {
    const idsOf = (type: string): string =>
      input.flatMap((item) => (item.type === type ? item.call_id : [])).join();
    if (idsOf('function_call') !== idsOf('function_call_output')) return 'Calls and results do not pair up.';
    for (const item of input) {
      if (item.type === 'item_reference') return 'No item is stored.';
      if (item.type === 'function_call' && !isJsonObject(item.arguments ?? '')) return 'Invalid arguments.';
      if (item.type === 'reasoning' && item.encrypted_content !== `sealed by ${model}`) {
        return 'The reasoning cannot be decrypted.';
      }
    }
    return undefined;
  },

  events(reply, { model, include, input: { length: turn } }) {
    const { input = 10, output = 5 } = reply.usage ?? {};
    let count = 0;
    function item(start: object, deltas: object[], end: object = {}): object[] {
      const index = count++;
      const id = `item_${turn}_${index}`;
      return [
        { type: 'response.output_item.added', output_index: index, item: { id, ...start } },
        ...deltas.map((delta) => ({ item_id: id, output_index: index, ...delta })),
        { type: 'response.output_item.done', output_index: index, item: { id, ...start, ...end } },
      ];
    }
    const head: object[] = [{ type: 'response.created', response: { id: 'resp_1', created_at: 1, model } }];
    if (reply.reasoning) {
      const summary = [
        { type: 'response.reasoning_summary_part.added', summary_index: 0 },
        { type: 'response.reasoning_summary_text.delta', summary_index: 0, delta: reply.reasoning },
        { type: 'response.reasoning_summary_part.done', summary_index: 0 },
      ];
      const sealed = include?.includes('reasoning.encrypted_content') ? `sealed by ${model}` : undefined;
      head.push(...item({ type: 'reasoning' }, summary, { encrypted_content: sealed }));
    }
    if (reply.text) {
      const deltas = textPieces(reply).map((delta) => ({ type: 'response.output_text.delta', delta }));
      head.push(...item({ type: 'message' }, deltas));
    }
    const calls = (reply.calls ?? []).flatMap((call, index) =>
      item(
        { type: 'function_call', call_id: call.id ?? `call_${index}`, name: call.tool, arguments: '' },
        [],
        {
          arguments: argumentText(call),
          status: 'completed',
        },
      ),
    );
    const usage = { input_tokens: input, output_tokens: output };
    const end = reply.cutShort
      ? {
          type: 'response.incomplete',
          response: { usage, incomplete_details: { reason: 'max_output_tokens' } },
        }
      : { type: 'response.completed', response: { usage } };
    return { head, tail: [...calls, end] };
  },
};
