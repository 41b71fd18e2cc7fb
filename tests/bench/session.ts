// A program in the middle of a turn, which the benchmark leads one step at a time.
import { startModelServer, type ChatRequest } from '#tests/support/model-server.ts';
import type { ScriptedCall, ScriptedReply } from '#tests/support/scripted-server.ts';

const PATIENCE_MS = 120_000;

export interface Started {
  /** Rejects when the program ends, with what it said. */
  gone: Promise<never>;
  stop(): Promise<unknown>;
}

/** Starts a program that sends one message to the model at `url`, and may call `tool` unasked. The CLI takes several. */
export type Agent = (setting: { url: string; project: string; tool: string }) => Promise<Started>;

export interface Session {
  /** `ms` runs from the end of the model's reply to the arrival of the next request. */
  step(call: ScriptedCall): Promise<{ ms: number; result: string }>;
  end(): Promise<void>;
}

export async function startSession(
  agent: Agent,
  project: string,
  tool: string,
): Promise<Session & { firstRequest: ChatRequest }> {
  const model = await startModelServer();

  /** A reply that is held back, and filled in only when its step is taken. */
  function hold() {
    const [asked, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const reply: ScriptedReply = {
      before() {
        asked.resolve();
        return released.promise;
      },
    };
    model.reply(reply);
    setTimeout(() => asked.reject(new Error('No request came.')), PATIENCE_MS).unref();
    return { reply, asked: asked.promise, release: released.resolve };
  }

  let held = hold();
  const program = await agent({ url: model.url, project, tool });
  const nextRequest = () => Promise.race([held.asked, program.gone]);
  async function end() {
    await program.stop();
    await model.close();
  }
  await nextRequest().catch(async (error: unknown) => {
    await end();
    throw error;
  });

  return {
    firstRequest: model.requests[0],
    end,
    async step(call) {
      const { reply, release } = held;
      reply.calls = [{ ...call, id: `call_${model.requests.length}` }];
      held = hold();
      release();
      await nextRequest();
      const [answered, next] = model.exchanges.slice(-2);
      return { ms: next.receivedAt - answered.answeredAt!, result: model.toolResults().at(-1) ?? '' };
    },
  };
}
