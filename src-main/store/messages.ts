import type { Database } from './database.ts';

const SNIPPET_LEAD = 24;
const SNIPPET_LENGTH = 110;

/** The messages of chats, in order, and their search index. What a body holds is the agent's business. */
export class MessageStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Adds the message, or replaces an earlier state of it. `text` is what a search finds it by. */
  save(chatId: string, body: { id: string }, text: string): void {
    this.#db.transaction(() => {
      const row = this.#db.get<{ seq: number }>(
        `INSERT INTO messages (id, chat_id, body) VALUES (?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET body = excluded.body RETURNING seq`,
        body.id,
        chatId,
        JSON.stringify(body),
      );
      if (row && text)
        this.#db.run('INSERT OR REPLACE INTO message_text (rowid, text) VALUES (?, ?)', row.seq, text);
    });
  }

  get<Body>(id: string): Body | undefined {
    const row = this.#db.get<{ body: string }>('SELECT body FROM messages WHERE id = ?', id);
    return row && JSON.parse(row.body);
  }

  list<Body>(chatId: string): Body[] {
    const rows = this.#db.all<{ body: string }>(
      'SELECT body FROM messages WHERE chat_id = ? ORDER BY seq',
      chatId,
    );
    return rows.map((row) => JSON.parse(row.body));
  }

  /** The chats with a message that holds every word, each with a snippet of it. Words are never operators. */
  search(workspace: string, words: readonly string[]): Map<string, string> {
    // Trigrams cannot find shorter words, so those are looked for in the text itself.
    const isIndexed = (word: string): boolean => Array.from(word).length >= 3;
    const phrases = words.filter(isIndexed).map((word) => `"${word.replaceAll('"', '""')}"`);
    const rows = this.#db.all<{ chat_id: string; snippet: string }>(
      `SELECT chat_id, substr(text, max(1, instr(lower(text), lower(?)) - ${SNIPPET_LEAD}), ${SNIPPET_LENGTH}) AS snippet
       FROM message_text JOIN messages ON seq = message_text.rowid JOIN chats ON chats.id = chat_id
       WHERE workspace = ? ${phrases.length > 0 ? 'AND message_text MATCH ?' : `AND ? = ''`}
         AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE instr(lower(text), lower(value)) = 0)
       GROUP BY chat_id`,
      words[0] ?? '',
      workspace,
      phrases.join(' '),
      JSON.stringify(words.filter((word) => !isIndexed(word))),
    );
    return new Map(rows.map((row) => [row.chat_id, row.snippet.replace(/\s+/g, ' ')]));
  }
}
