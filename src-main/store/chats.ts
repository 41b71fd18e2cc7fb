import { UsageError } from '#main/common/errors.ts';
import { newId } from '#main/common/ids.ts';
import type { ChatSummary } from '#preload/chats.ts';
import type { Mode, Rule } from '#preload/policy.ts';
import type { Database } from './database.ts';
import type { Presence } from './presence.ts';

export type StoredChat = Omit<ChatSummary, 'running'>;

interface ChatRow {
  id: string;
  workspace: string;
  title: string;
  mode: Mode;
  input_tokens: number;
  output_tokens: number;
  context_tokens: number;
  updated_at: number;
  untrusted: number;
}

function toChat(row: ChatRow): StoredChat {
  return {
    id: row.id,
    title: row.title,
    workspace: row.workspace,
    mode: row.mode,
    updatedAt: row.updated_at,
    untrusted: row.untrusted === 1,
    usage: {
      inputTokens: row.input_tokens,
      outputTokens: row.output_tokens,
      contextTokens: row.context_tokens,
    },
  };
}

/** Chats without their messages: title, mode, own rules, token use and who is running them. */
export class ChatStore {
  readonly #db: Database;
  readonly #presence: Presence;

  constructor(db: Database, presence: Presence) {
    this.#db = db;
    this.#presence = presence;
  }

  create(workspace: string, title: string, mode: Mode): string {
    const id = newId();
    this.#db.run(
      'INSERT INTO chats (id, workspace, title, mode, updated_at) VALUES (?, ?, ?, ?, ?)',
      id,
      workspace,
      title,
      mode,
      Date.now(),
    );
    return id;
  }

  get(id: string): StoredChat {
    const row = this.#db.get<ChatRow>('SELECT * FROM chats WHERE id = ?', id);
    if (!row) throw new UsageError(`There is no chat with the id ${id}.`);
    return toChat(row);
  }

  /** Newest first. */
  list(workspace: string): StoredChat[] {
    const sql = 'SELECT * FROM chats WHERE workspace = ? ORDER BY updated_at DESC, rowid DESC';
    return this.#db.all<ChatRow>(sql, workspace).map(toChat);
  }

  update(id: string, { title, mode }: { title?: string; mode?: Mode }): void {
    const sql = 'UPDATE chats SET title = coalesce(?, title), mode = coalesce(?, mode) WHERE id = ?';
    this.#db.run(sql, title ?? null, mode ?? null, id);
  }

  addUsage(id: string, inputTokens: number, outputTokens: number): void {
    this.#db.run(
      `UPDATE chats SET input_tokens = input_tokens + ?, output_tokens = output_tokens + ?, context_tokens = ?
       WHERE id = ?`,
      inputTokens,
      outputTokens,
      inputTokens + outputTokens,
      id,
    );
  }

  delete(id: string): void {
    this.#db.run('DELETE FROM chats WHERE id = ?', id);
  }

  rules(id: string): Rule[] {
    return JSON.parse(
      this.#db.get<{ rules: string }>('SELECT rules FROM chats WHERE id = ?', id)?.rules ?? '[]',
    );
  }

  changeRules(id: string, change: (rules: Rule[]) => Rule[]): void {
    this.#db.transaction(() => {
      this.#db.run('UPDATE chats SET rules = ? WHERE id = ?', JSON.stringify(change(this.rules(id))), id);
    });
  }

  /** The rules of every chat, each limited to its chat's workspace. */
  allRules(): Rule[] {
    return this.#db
      .all<{ workspace: string; rule: string }>(
        "SELECT workspace, rule.value AS rule FROM chats, json_each(rules) AS rule WHERE rules != '[]'",
      )
      .map(({ workspace, rule }) => ({ ...JSON.parse(rule), workspace }));
  }

  rulesIn(workspace: string): { chatId: string; title: string; rule: Rule }[] {
    return this.#db
      .all<{ id: string; title: string; rule: string }>(
        'SELECT chats.id, title, rule.value AS rule FROM chats, json_each(rules) AS rule WHERE workspace = ?',
        workspace,
      )
      .map(({ id, title, rule }) => ({ chatId: id, title, rule: JSON.parse(rule) }));
  }

  /** Takes the chat for this process. Two writers would interleave their messages. */
  claim(id: string): void {
    const sql = 'UPDATE chats SET owner = ?, updated_at = ? WHERE id = ? AND owner IS NULL';
    if (this.#db.run(sql, this.#presence.owner, Date.now(), id) > 0) return;
    throw new Error(`"${this.get(id).title}" is in the middle of a turn. Stop it, or wait for it to end.`);
  }

  /** False also for a chat that has been deleted. */
  isRunning(id: string): boolean {
    return this.#db.get('SELECT 1 FROM chats WHERE id = ? AND owner IS NOT NULL', id) !== undefined;
  }

  exists(id: string): boolean {
    return this.#db.get('SELECT 1 FROM chats WHERE id = ?', id) !== undefined;
  }

  release(id: string): void {
    this.#db.run('UPDATE chats SET owner = NULL, updated_at = ? WHERE id = ?', Date.now(), id);
  }

  /** Frees the chats whose process died in mid-turn, calling `onFreed` for each in the same transaction. */
  freeAbandoned(onFreed: (id: string) => void): void {
    const running = this.#db.all<{ id: string; owner: string }>(
      'SELECT id, owner FROM chats WHERE owner IS NOT NULL',
    );
    for (const { id, owner } of running.filter((chat) => !this.#presence.isAlive(chat.owner))) {
      this.#db.transaction(() => {
        if (this.#db.run('UPDATE chats SET owner = NULL WHERE id = ? AND owner = ?', id, owner) > 0)
          onFreed(id);
      });
    }
  }
}
