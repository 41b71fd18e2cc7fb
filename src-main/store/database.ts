import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { messageOf } from '#main/common/errors.ts';
import { MIGRATIONS } from './migrations.ts';

/** sluice.db, which the app and any number of CLI processes may have open together. */
export class Database {
  readonly #connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(home: string) {
    const path = join(home, 'sluice.db');
    try {
      createPrivately(path);
      this.#connection = new DatabaseSync(path);
      // NORMAL survives a crash of the process; a power cut may cost the last moments, never the file.
      this.#connection.exec(`
        PRAGMA busy_timeout = 10000; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST`);
      this.#useWal();
      if (this.#version() !== MIGRATIONS.length) this.transaction(() => this.#migrate());
    } catch (error) {
      throw new Error(`${path} could not be opened: ${messageOf(error)}`, { cause: error });
    }
  }

  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepare(sql).run(...values).changes);
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** Joins the transaction under way, if there is one. */
  transaction<Result>(task: () => Result): Result {
    if (this.#connection.isTransaction) return task();
    this.run('BEGIN IMMEDIATE');
    try {
      const result = task();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.#connection.isTransaction) this.run('ROLLBACK');
    }
  }

  close(): void {
    this.#connection.close();
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#connection.prepare(sql)));
    return statement;
  }

  /** When two processes switch a new file at once, SQLite fails one of them without waiting. */
  #useWal(): void {
    try {
      this.#connection.exec('PRAGMA journal_mode = WAL');
    } catch {
      // Taking the write lock does wait for the other.
      this.#connection.exec('BEGIN IMMEDIATE; COMMIT; PRAGMA journal_mode = WAL');
    }
  }

  #version(): number {
    return this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  }

  #migrate(): void {
    const version = this.#version();
    if (version > MIGRATIONS.length) throw new Error('a newer Sluice wrote it. Update Sluice to open it.');
    for (const migration of MIGRATIONS.slice(version)) this.#connection.exec(migration);
    this.#connection.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  }
}

/** SQLite would make the file readable by everyone, and its side files take the same mode. */
function createPrivately(path: string): void {
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch {
    // It exists; or it cannot be made, which opening it will report.
  }
}
