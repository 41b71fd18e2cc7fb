import { Emitter } from '#main/common/emitter.ts';
import type { Database } from './database.ts';

type Mark = 'untrusted' | 'has_written';

/** What each chat has met and done, as far as it bears on which URLs its model may contact unasked. */
export class ExposureStore {
  /** A chat has just taken in its first untrusted content. */
  readonly exposed = new Emitter<string>();
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  has(chatId: string, mark: Mark): boolean {
    return this.#db.get(`SELECT 1 FROM chats WHERE id = ? AND ${mark}`, chatId) !== undefined;
  }

  /** Never taken back. */
  mark(chatId: string, mark: Mark): void {
    const isNew = this.#db.run(`UPDATE chats SET ${mark} = 1 WHERE id = ? AND NOT ${mark}`, chatId) > 0;
    if (isNew && mark === 'untrusted') this.exposed.emit(chatId);
  }

  addUrls(chatId: string, urls: readonly string[]): void {
    if (urls.length === 0) return;
    const sql =
      'INSERT OR IGNORE INTO seen_urls SELECT chats.id, value FROM chats, json_each(?) WHERE chats.id = ?';
    this.#db.run(sql, JSON.stringify(urls), chatId);
  }

  hasUrl(chatId: string, url: string): boolean {
    return this.#db.get('SELECT 1 FROM seen_urls WHERE chat_id = ? AND url = ?', chatId, url) !== undefined;
  }
}
