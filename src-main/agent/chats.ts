import { Emitter } from '#main/common/emitter.ts';
import { messageOf, UsageError } from '#main/common/errors.ts';
import { newId } from '#main/common/ids.ts';
import { count, firstLine } from '#main/common/words.ts';
import type { Gate } from '#main/gate/gate.ts';
import { Turn } from '#main/gate/turn.ts';
import type { StoredChat } from '#main/store/chats.ts';
import type { Store } from '#main/store/store.ts';
import type { ChatEvent, ChatSummary, Entry, NoticeEntry } from '#preload/chats.ts';
import type { Mode } from '#preload/policy.ts';
import type { Draft } from './draft.ts';
import { loadEntries, saveMessage } from './history.ts';
import { runTurn } from './loop.ts';
import type { Providers } from './providers.ts';

const MAX_MESSAGE_CHARS = 2_000_000;
const TITLE_CHARS = 60;

type Ending = Pick<NoticeEntry, 'cause' | 'text'>;

const STOPPED: Ending = { cause: 'stopped', text: 'Stopped.' };
const INTERRUPTED: Ending = { cause: 'interrupted', text: 'Sluice closed in the middle of this turn.' };

interface Running {
  stopper: AbortController;
  draft?: Draft;
  /** With the notice, if the turn ended early. */
  ended: Promise<NoticeEntry | undefined>;
}

export interface StartedTurn {
  chat: ChatSummary;
  ended: Running['ended'];
}

/** The chats of every workspace, any number of which may be running. */
export class Chats {
  readonly events = new Emitter<ChatEvent>();
  readonly #store: Store;
  readonly #gate: Gate;
  readonly #providers: Providers;
  readonly #running = new Map<string, Running>();

  constructor(store: Store, gate: Gate, providers: Providers) {
    this.#store = store;
    this.#gate = gate;
    this.#providers = providers;
    store.exposure.exposed.on((chatId) => this.#announce(chatId));
    this.#recover();
  }

  get(chatId: string): ChatSummary {
    return this.#summarise(this.#store.chats.get(chatId));
  }

  list(workspace: string): ChatSummary[] {
    return this.#store.chats.list(workspace).map((chat) => this.#summarise(chat));
  }

  search(workspace: string, query: string): ChatSummary[] {
    const words = query.match(/[^\s\0]+/g)?.slice(0, 16) ?? [];
    if (words.length === 0) return this.list(workspace);
    const snippets = this.#store.messages.search(workspace, words);
    const inTitle = ({ title }: ChatSummary): boolean =>
      words.every((word) => title.toLowerCase().includes(word.toLowerCase()));
    return this.list(workspace)
      .filter((chat) => snippets.has(chat.id) || inTitle(chat))
      .map((chat) => ({ ...chat, snippet: snippets.get(chat.id) }));
  }

  entries(chatId: string): Entry[] {
    this.#recover();
    const entries = loadEntries(this.#store, chatId);
    const live = this.#running.get(chatId)?.draft?.entry;
    return live?.streaming ? [...entries.filter(({ id }) => id !== live.id), { ...live }] : entries;
  }

  /** Starts a turn: in the given chat, which keeps its own workspace, or else in a new one. */
  send(request: { workspace: string; chatId?: string; text: string; mode?: Mode }): StartedTurn {
    const { text, mode } = request;
    if (text.trim() === '') throw new UsageError('The message is empty.');
    if (text.length > MAX_MESSAGE_CHARS) {
      throw new UsageError(
        `The message is over ${count(MAX_MESSAGE_CHARS, 'character')}. Put the text in a file instead.`,
      );
    }
    const { db, chats } = this.#store;
    const entry = { kind: 'user', id: newId(), text } as const;
    this.#recover();
    const chatId = db.transaction(() => {
      const id =
        request.chatId ?? chats.create(request.workspace, firstLine(text, TITLE_CHARS), mode ?? 'build');
      chats.claim(id);
      chats.update(id, { mode });
      saveMessage(this.#store, id, entry);
      this.#gate.provenance.hear(id, text);
      return id;
    });
    const started = this.#start(chatId);
    this.events.emit({ type: 'entry', chatId, entry });
    return started;
  }

  /** Goes on after a turn that ended early. */
  resume(chatId: string): StartedTurn {
    this.#recover();
    this.#store.chats.claim(chatId);
    return this.#start(chatId);
  }

  async stop(chatId: string, ending = STOPPED): Promise<void> {
    const running = this.#running.get(chatId);
    running?.stopper.abort(ending);
    await running?.ended;
  }

  update(chatId: string, { title, mode }: { title?: string; mode?: Mode }): void {
    if (title?.trim() === '') throw new UsageError('A chat needs a title.');
    this.#store.chats.update(chatId, { title: title && firstLine(title, 200), mode });
    this.#announce(chatId);
    // A call that is waiting must not outlive a lower ceiling.
    if (mode) this.#gate.permissions.changed.emit();
  }

  async delete(chatId: string): Promise<void> {
    await this.stop(chatId);
    const { db, chats, records } = this.#store;
    this.#recover();
    db.transaction(() => {
      chats.claim(chatId);
      records.dropContentOf(chatId);
      chats.delete(chatId);
    });
    this.events.emit({ type: 'chat-deleted', chatId });
  }

  expectIdle(chatId: string): void {
    this.#recover();
    if (this.#store.chats.isRunning(chatId))
      throw new Error('That chat is in the middle of a turn. Stop it first.');
  }

  /** Leaves word for the model's next turn. */
  remark(chatId: string, text: string): void {
    if (this.#store.chats.exists(chatId))
      saveMessage(this.#store, chatId, { kind: 'remark', id: newId(), text });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((chatId) => this.stop(chatId, INTERRUPTED)));
  }

  #start(chatId: string): StartedTurn {
    const stopper = new AbortController();
    // Deferred, so that the caller has the chat's id before the turn's first event.
    const ended = Promise.resolve().then(() => this.#run(chatId, running));
    const running: Running = { stopper, ended };
    this.#running.set(chatId, running);
    this.#announce(chatId);
    return { chat: this.get(chatId), ended };
  }

  async #run(chatId: string, running: Running): Promise<NoticeEntry | undefined> {
    const { signal } = running.stopper;
    const store = this.#store;
    const emit = (event: ChatEvent): void => this.events.emit(event);
    let notice: NoticeEntry | undefined;
    try {
      const turn = new Turn({
        workspace: store.chats.get(chatId).workspace,
        chatId,
        mode: () => store.chats.get(chatId).mode,
        signal,
        onChange: (call) => emit({ type: 'entry', chatId, entry: { kind: 'call', ...call } }),
      });
      const model = await this.#providers.chosen();
      const onDraft = (draft: Draft): void => void (running.draft = draft);
      await runTurn({
        chatId,
        turn,
        model,
        gate: this.#gate,
        store,
        emit,
        onDraft,
        onUsage: () => this.#announce(chatId),
      });
    } catch (error) {
      const ending: Ending = signal.aborted ? signal.reason : { cause: 'error', text: messageOf(error) };
      notice = { kind: 'notice', id: newId(), ...ending };
    }

    try {
      if (notice) saveMessage(store, chatId, notice);
      store.chats.release(chatId);
    } catch (error) {
      notice = {
        kind: 'notice',
        id: newId(),
        cause: 'error',
        text: `The chat could not be saved: ${messageOf(error)}`,
      };
    }
    this.#running.delete(chatId);
    if (notice) emit({ type: 'entry', chatId, entry: notice });
    this.#announce(chatId);
    return notice;
  }

  /** Closes what a crash of any Sluice process left open. */
  #recover(): void {
    this.#store.records.closeAbandoned();
    this.#store.chats.freeAbandoned((chatId) =>
      saveMessage(this.#store, chatId, { kind: 'notice', id: newId(), ...INTERRUPTED }),
    );
  }

  #summarise(chat: StoredChat): ChatSummary {
    return { ...chat, running: this.#running.has(chat.id) };
  }

  #announce(chatId: string): void {
    this.events.emit({ type: 'chat', chat: this.get(chatId) });
  }
}
