// One turn: ask the model, pass its calls through the gate, and repeat until it has no more.
import { newId } from '#main/common/ids.ts';
import type { Gate } from '#main/gate/gate.ts';
import type { Turn } from '#main/gate/turn.ts';
import type { Store } from '#main/store/store.ts';
import type { ChatEvent } from '#preload/chats.ts';
import { Draft } from './draft.ts';
import {
  callsIn,
  loadMessages,
  promptToGoOn,
  saveMessage,
  toReplyEntry,
  type StoredReply,
} from './history.ts';
import { projectNotes, systemPrompt } from './instructions.ts';
import type { CallPart, CallResult, Model, ModelReply } from './models/model.ts';
import { Toolset } from './toolset.ts';

export interface Loop {
  chatId: string;
  turn: Turn;
  model: Model;
  gate: Gate;
  store: Store;
  emit: (event: ChatEvent) => void;
  /** Told of each reply as it starts to stream. */
  onDraft(draft: Draft): void;
  /** The chat's token use has changed. */
  onUsage(): void;
}

const CUT_SHORT = {
  length: 'The reply reached the model’s length limit.',
  'content-filter': 'The provider’s content filter ended the reply.',
};

/** Throws if the turn ends early, with words fit to show the user. */
export async function runTurn(loop: Loop): Promise<void> {
  const { chatId, turn, model, gate, store } = loop;
  const notes = await projectNotes(gate, turn);
  const toolset = new Toolset(loop);
  const news = toolset.news();
  if (news) saveMessage(store, chatId, { kind: 'remark', id: newId(), text: news });
  const messages = loadMessages(store, chatId);
  promptToGoOn(messages);

  for (;;) {
    turn.signal.throwIfAborted();
    const system = systemPrompt(turn.origin.workspace, turn.mode(), notes);
    const tools = toolset.current();
    const draft = new Draft(chatId, loop.emit, (partial) => saveMessage(store, chatId, partial));
    loop.onDraft(draft);
    const reply = await model
      .ask({ system, messages, tools, cacheKey: chatId }, draft, turn.signal)
      .catch((error: unknown) => {
        draft.keep();
        throw error;
      });
    draft.discard();

    const results = await actOn(reply, draft, toolset, loop);
    messages.push({ role: 'assistant', parts: reply.parts, origin: reply.origin, results });
    if (callsIn(reply.parts).length > 0) continue;
    if (reply.cutShort) throw new Error(CUT_SHORT[reply.cutShort]);
    // After tool results, silence is a way of saying "done"; as the whole answer it is a fault.
    if (turn.calls === 0 && !draft.entry.text) throw new Error('The model gave no answer.');
    return;
  }
}

/** Saves the reply and runs its calls. */
async function actOn(
  reply: ModelReply,
  draft: Draft,
  toolset: Toolset,
  loop: Loop,
): Promise<Record<string, CallResult>> {
  const { chatId, turn, gate, store } = loop;
  const stored: StoredReply = { kind: 'reply', id: draft.entry.id, parts: reply.parts, origin: reply.origin };
  const warnings = toolset.warnings(reply);
  if (warnings.length > 0) stored.warnings = warnings;
  const entry = Object.assign(draft.entry, toReplyEntry(stored));
  loop.emit({ type: 'entry', chatId, entry });

  // In one transaction, so that no crash can leave a call without a record.
  const pending = store.db.transaction(() => {
    saveMessage(store, chatId, stored);
    store.chats.addUsage(chatId, reply.usage.inputTokens, reply.usage.outputTokens);
    return gate.callAll(callsIn(reply.parts), turn);
  });
  loop.onUsage();
  const outcomes = await pending;
  for (const { id, loads } of outcomes) if (loads) toolset.load(loads, id);
  // A tool that was called unseen, and wrongly, is one that the model needs to see.
  const hasFailed = ({ id }: CallPart): boolean =>
    outcomes.some((one) => one.id === id && one.status === 'error');
  toolset.load(
    callsIn(reply.parts)
      .filter(hasFailed)
      .map(({ tool }) => tool),
  );
  return Object.fromEntries(
    outcomes.map(({ id, status, output, images }) => [id, { output, images, failed: status !== 'ok' }]),
  );
}
