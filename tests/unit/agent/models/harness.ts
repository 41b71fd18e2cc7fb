import { onTestFinished } from 'vitest';
import { connect } from '#main/agent/models/connect.ts';
import type { Endpoint } from '#main/agent/models/endpoint.ts';
import type { Message, ModelReply, ToolSchema } from '#main/agent/models/model.ts';
import { startAnthropicServer } from '#tests/support/anthropic-server.ts';
import { startGoogleServer } from '#tests/support/google-server.ts';
import { startModelServer } from '#tests/support/model-server.ts';
import { startResponsesServer } from '#tests/support/responses-server.ts';
import type { ScriptedServer } from '#tests/support/scripted-server.ts';

export const KEY = 'sk-not-a-real-key';

export const READ: ToolSchema = {
  name: 'read_file',
  description: 'Reads a file.',
  parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
};

export const chat = (settings?: Partial<Endpoint>, modelId = 'scripted') =>
  open(startModelServer, modelId, { type: 'openai-compatible', ...settings });
export const responses = (settings?: Partial<Endpoint>) =>
  open(startResponsesServer, 'gpt-5', { type: 'openai', api: 'responses', ...settings });
export const anthropic = (settings?: Partial<Endpoint>) =>
  open(startAnthropicServer, 'claude-sonnet-4-5', { type: 'anthropic', ...settings });
export const google = (settings?: Partial<Endpoint>) =>
  open(startGoogleServer, 'gemini-3-pro-preview', { type: 'google', ...settings });

export const FORMATS = Object.entries({ chat, responses, anthropic, google });

export const user = (text: string): Message => ({ role: 'user', text });

/** The reply as the loop would store it, with a result for each call. */
export function answered({ parts, origin }: ModelReply): Message {
  const calls = parts.filter((part) => part.type === 'call');
  const results = calls.map(({ id }, index) => [id, { output: `result ${index}`, failed: false }]);
  return { role: 'assistant', parts, origin, results: Object.fromEntries(results) };
}

export const callsOf = ({ parts }: ModelReply) =>
  parts.flatMap((part) => (part.type === 'call' ? [[part.tool, part.args]] : []));

async function open<Server extends ScriptedServer<object>>(
  start: () => Promise<Server>,
  modelId: string,
  settings: Partial<Endpoint> & Pick<Endpoint, 'type'>,
) {
  const server = await start();
  onTestFinished(() => server.close());
  const endpoint: Endpoint = { name: 'acme', baseUrl: server.url, apiKey: KEY, ...settings };
  const model = await connect(endpoint, modelId);
  const streamed = { text: '', reasoning: '' };
  const retries: { message: string; attempt: number; delayMs: number }[] = [];
  const stop = new AbortController();

  function ask(messages = [user('Hello')], tools = [READ]): Promise<ModelReply> {
    return model.ask(
      { system: 'Be brief.', messages, tools, cacheKey: 'chat-1' },
      {
        delta: (field, text) => void (streamed[field] += text),
        retry: (message, attempt, delayMs) => void retries.push({ message, attempt, delayMs }),
      },
      stop.signal,
    );
  }
  return { server, endpoint, ask, streamed, retries, stop };
}
