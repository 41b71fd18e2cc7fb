import type { Database } from './database.ts';

/** The folders that the window has had open. */
export class Projects {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  remember(path: string): void {
    this.#db.run('INSERT OR REPLACE INTO projects (path) VALUES (?)', path);
  }

  /** Latest first. */
  recent(): string[] {
    return this.#db
      .all<{ path: string }>('SELECT path FROM projects ORDER BY seq DESC LIMIT 20')
      .map(({ path }) => path);
  }
}
