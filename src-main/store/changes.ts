import type { ChangeSelection, CheckpointSummary } from '#preload/changes.ts';
import type { Database } from './database.ts';

/** What is at a path. `unknown` could not be kept: too large, unreadable, or cut off by a crash. */
export type PathState =
  | { type: 'missing' | 'unknown' }
  | { type: 'folder'; mode: number }
  | { type: 'link'; target: string }
  /** `inode` is set for a file with several names. */
  | { type: 'file'; mode: number; hash: string; size: number; inode?: string };

export interface PathChange {
  path: string;
  before: PathState;
  after: PathState;
}

export interface StoredChange extends PathChange {
  seq: number;
  chatId: string | null;
  undone: boolean;
}

/** A row costs space too, and counting it bounds the number of rows. */
const ROW_BYTES = 4096;
const PAGE_ROWS = 5000;

const sizeOf = (state: PathState): number => (state.type === 'file' ? state.size : 0);

/** The index of the checkpoints: for each call, each path's state before and after. */
export class ChangeStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Replaces what was saved for the call. */
  save(callId: string, changes: readonly PathChange[]): void {
    const bytes = changes.reduce(
      (sum, { before, after }) => sum + ROW_BYTES + sizeOf(before) + sizeOf(after),
      0,
    );
    this.#db.transaction(() => {
      this.#db.run('DELETE FROM checkpoints WHERE call_id = ?', callId);
      if (changes.length === 0) return;
      this.#db.run(
        'INSERT INTO checkpoints (call_id, made_at, bytes) VALUES (?, ?, ?)',
        callId,
        Date.now(),
        bytes,
      );
      for (const { path, before, after } of changes) {
        const sql = 'INSERT INTO changes (call_id, path, before, after) VALUES (?, ?, ?, ?)';
        this.#db.run(sql, callId, path, JSON.stringify(before), JSON.stringify(after));
      }
    });
  }

  /** Oldest first. */
  select(workspace: string, selection: ChangeSelection): StoredChange[] {
    const columns = { chatId: 'chat_id', turnId: 'turn_id', callId: 'call_id', path: 'path' } as const;
    const keys = (Object.keys(columns) as (keyof typeof columns)[]).filter(
      (key) => selection[key] !== undefined,
    );
    if (keys.length === 0) return [];
    const rows = this.#db.all<{
      seq: number;
      path: string;
      before: string;
      after: string;
      undone: number;
      chat_id: string | null;
    }>(
      `SELECT changes.seq, path, before, after, undone, chat_id FROM changes JOIN calls ON calls.id = call_id
       WHERE +workspace = ? AND ${keys.map((key) => `${columns[key]} = ?`).join(' AND ')} ORDER BY changes.seq`,
      workspace,
      ...keys.map((key) => selection[key] ?? null),
    );
    return rows.map(({ seq, path, before, after, undone, chat_id }) => ({
      seq,
      path,
      before: JSON.parse(before),
      after: JSON.parse(after),
      undone: undone === 1,
      chatId: chat_id,
    }));
  }

  madeSince(time: number): Pick<PathChange, 'path' | 'after'>[] {
    const sql = 'SELECT path, after FROM checkpoints JOIN changes USING (call_id) WHERE made_at >= ?';
    return this.#db
      .all<{ path: string; after: string }>(sql, time)
      .map(({ path, after }) => ({ path, after: JSON.parse(after) }));
  }

  update(changes: readonly StoredChange[]): void {
    this.#db.transaction(() => {
      for (const { seq, before, after, undone } of changes) {
        const sql = 'UPDATE changes SET before = ?, after = ?, undone = ?, undone_at = ? WHERE seq = ?';
        this.#db.run(sql, JSON.stringify(before), JSON.stringify(after), Number(undone), Date.now(), seq);
      }
    });
  }

  summariesOf(chatId: string): CheckpointSummary[] {
    return this.#db.all<CheckpointSummary>(
      `SELECT call_id AS callId, turn_id AS turnId, count(*) AS paths, sum(undone) AS undone
       FROM calls JOIN changes ON calls.id = call_id WHERE chat_id = ? GROUP BY call_id ORDER BY calls.seq`,
      chatId,
    );
  }

  /** The latest turn with changes in force or, for `redo`, the one most recently undone. */
  latestTurn(workspace: string, direction: 'undo' | 'redo'): string | undefined {
    const which =
      direction === 'undo'
        ? 'NOT undone ORDER BY changes.seq DESC'
        : 'undone ORDER BY undone_at DESC, changes.seq';
    const sql = `SELECT turn_id FROM changes JOIN calls ON calls.id = call_id WHERE +workspace = ? AND ${which} LIMIT 1`;
    return this.#db.get<{ turn_id: string }>(sql, workspace)?.turn_id;
  }

  /** An upper bound, since content that several changes share is stored once. */
  usage(): { bytes: number; oldest: number } {
    const sql = 'SELECT total(bytes) AS bytes, coalesce(min(made_at), 9e15) AS oldest FROM checkpoints';
    return this.#db.get<{ bytes: number; oldest: number }>(sql) ?? { bytes: 0, oldest: Infinity };
  }

  /** Keeps the newest checkpoints that fit, and always the very newest. */
  prune(maxBytes: number, madeSince: number): void {
    this.#db.run(
      `DELETE FROM checkpoints WHERE seq IN (
         SELECT seq FROM (SELECT seq, made_at, bytes, sum(bytes) OVER (ORDER BY seq DESC) AS newer FROM checkpoints)
         WHERE (newer > ? AND newer > bytes) OR made_at < ?)`,
      maxBytes,
      madeSince,
    );
  }

  /** The content that is still needed, a page at a time. */
  *hashes(): Generator<string[]> {
    const sql = `SELECT seq, before ->> 'hash' AS old, after ->> 'hash' AS new FROM changes WHERE seq > ? ORDER BY seq LIMIT ?`;
    for (let from: number | undefined = 0; from !== undefined;) {
      const rows: { seq: number; old: string | null; new: string | null }[] = this.#db.all(
        sql,
        from,
        PAGE_ROWS,
      );
      yield rows.flatMap((row) => [row.old, row.new]).filter((hash) => hash !== null);
      from = rows.at(-1)?.seq;
    }
  }
}
