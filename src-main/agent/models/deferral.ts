import { ModelError } from './failures.ts';
// Some models can take a found tool at its place in the history, which leaves the cached start of the prompt alone.
import type { ModelReply, ModelRequest } from './model.ts';

/** The chats, by model, in which that was refused. */
const refusedIn = new Set<string>();

/**
 * Leaves `foundBy` only on the tools that are to be deferred; `model` is absent if none can be. After a
 * refusal they go as ordinary tools, which every model takes.
 */
export async function withDeferralIfTaken(
  model: string | undefined,
  request: ModelRequest,
  send: (request: ModelRequest) => Promise<ModelReply>,
): Promise<ModelReply> {
  const keeping = (keeps: (callId: string) => boolean): ModelRequest => ({
    ...request,
    tools: request.tools.map(({ foundBy, ...tool }) =>
      foundBy && keeps(foundBy) ? { ...tool, foundBy } : tool,
    ),
  });
  const key = model + request.cacheKey;
  if (!model || refusedIn.has(key) || !request.tools.some(({ foundBy }) => foundBy))
    return send(keeping(() => false));

  const inHistory = (callId: string): boolean =>
    request.messages.some((message) => message.role === 'assistant' && callId in message.results);
  try {
    return await send(keeping(inHistory));
  } catch (error) {
    if (!(error instanceof ModelError && error.mayBeContent)) throw error;
    const reply = await send(keeping(() => false));
    refusedIn.add(key);
    return reply;
  }
}
