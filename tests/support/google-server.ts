// A scripted model that speaks the Gemini API, and wants its thought signatures back as Gemini 3 does.
import { argumentText, startScriptedServer, textPieces } from './scripted-server.ts';
import type { ScriptedServer, WireFormat } from './scripted-server.ts';

interface Part {
  functionCall?: { name: string };
  functionResponse?: { name: string };
  thoughtSignature?: string;
}

interface GenerateRequest {
  contents: { role: 'user' | 'model'; parts: Part[] }[];
}

export function startGoogleServer(): Promise<ScriptedServer<GenerateRequest>> {
  return startScriptedServer(format);
}

function namesIn(parts: Part[] = [], field: 'functionCall' | 'functionResponse'): string {
  return parts.flatMap((part) => part[field]?.name ?? []).join();
}

function chunk(parts: object[], finishReason?: string): object {
  return { candidates: [{ content: { role: 'model', parts }, finishReason }] };
}

const format: WireFormat<GenerateRequest> = {
  basePath: '/v1beta',
  replyPath: /^\/v1beta\/models\/[\w.-]+:streamGenerateContent\?alt=sse$/,

  objection({ contents }) {
    for (const [index, { parts }] of contents.entries()) {
      if (parts.length === 0) return 'A turn has no parts.';
      if (namesIn(parts, 'functionCall') !== namesIn(contents[index + 1]?.parts, 'functionResponse')) {
        return 'Calls and responses do not pair up.';
      }
      const firstCall = parts.find((part) => part.functionCall);
      if (firstCall && !firstCall.thoughtSignature) return 'A call lacks its thought signature.';
    }
    return undefined;
  },

  events(reply) {
    const { input = 10, output = 5 } = reply.usage ?? {};
    const calls = (reply.calls ?? []).map((call, index) => ({
      functionCall: { name: call.tool, args: JSON.parse(argumentText(call)) },
      thoughtSignature: index === 0 ? 'signed by Gemini' : undefined,
    }));
    const thoughts = reply.reasoning ? [chunk([{ text: reply.reasoning, thought: true }])] : [];
    const usageMetadata = { promptTokenCount: input, candidatesTokenCount: output };
    return {
      head: [...thoughts, ...textPieces(reply).map((text) => chunk([{ text }]))],
      tail: [{ ...chunk(calls, reply.cutShort ? 'MAX_TOKENS' : 'STOP'), usageMetadata }],
    };
  },
};
