import type { Database } from './database.ts';

/** What an outside tool says that it is. */
export interface Definition {
  tool: string;
  /** Its server or plugin. */
  source: string;
  /** The project whose own file names that server. Empty for one of the user's. */
  project: string;
  /** Its description and schema. */
  text: string;
}

/** The definitions that tools had when they were allowed. */
export class PinStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Those of every server with that name, in any project. */
  of(source: string): Definition[] {
    return this.#db.all('SELECT tool, source, project, text FROM tool_pins WHERE source = ?', source);
  }

  set({ tool, source, project, text }: Definition): void {
    this.#db.run('INSERT OR REPLACE INTO tool_pins VALUES (?, ?, ?, ?)', source, project, tool, text);
  }

  delete({ tool, source, project }: Definition): void {
    this.#db.run(
      'DELETE FROM tool_pins WHERE source = ? AND project = ? AND tool = ?',
      source,
      project,
      tool,
    );
  }
}
