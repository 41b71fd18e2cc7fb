import { inPages } from '#main/common/pages.ts';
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
  callId: string;
  chatId: string | null;
  undone: boolean;
}

interface ChangeRow extends Omit<StoredChange, 'before' | 'after' | 'undone'> {
  before: string;
  after: string;
  undone: number;
}

/** A row costs space too, and counting it bounds the number of rows. */
const ROW_BYTES = 4096;
const PAGE_ROWS = 5000;

/** The index of the checkpoints: for each call, each path's state before and after. */
export class ChangeStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Adds to the call's checkpoint, in place of what it has for the same paths. */
  async save(callId: string, changes: readonly PathChange[]): Promise<void> {
    for await (const page of inPages(changes)) {
      this.#db.transaction(() => {
        this.#db.run(
          `INSERT INTO checkpoints (call_id, made_at, bytes) VALUES (?, ?, 0)
           ON CONFLICT (call_id) DO UPDATE SET made_at = excluded.made_at`,
          callId,
          Date.now(),
        );
        for (const { path, before, after } of page) {
          const row = [JSON.stringify(before), JSON.stringify(after), callId, path];
          if (
            !this.#db.run('UPDATE changes SET before = ?, after = ? WHERE call_id = ? AND path = ?', ...row)
          )
            this.#db.run('INSERT INTO changes (before, after, call_id, path) VALUES (?, ?, ?, ?)', ...row);
        }
        if (page.at(-1) === changes.at(-1)) this.#weigh(callId);
      });
    }
  }

  /** Takes paths out of the call's checkpoint. */
  async forget(callId: string, paths: readonly string[]): Promise<void> {
    for await (const page of inPages(paths)) {
      const sql = 'DELETE FROM changes WHERE call_id = ? AND path IN (SELECT value FROM json_each(?))';
      this.#db.run(sql, callId, JSON.stringify(page));
    }
    if (paths.length > 0) this.#weigh(callId);
  }

  /** Oldest first. */
  async select(workspace: string, selection: ChangeSelection): Promise<StoredChange[]> {
    const columns = { chatId: 'chat_id', turnId: 'turn_id', callId: 'call_id', path: 'path' } as const;
    const keys = (Object.keys(columns) as (keyof typeof columns)[]).filter(
      (key) => selection[key] !== undefined,
    );
    if (keys.length === 0) return [];
    const { seqs = '[]' } =
      this.#db.get<{ seqs: string }>(
        `SELECT json_group_array(changes.seq ORDER BY changes.seq) AS seqs FROM changes JOIN calls ON calls.id = call_id
         WHERE +workspace = ? AND ${keys.map((key) => `${columns[key]} = ?`).join(' AND ')}`,
        workspace,
        ...keys.map((key) => selection[key] ?? null),
      ) ?? {};
    const changes: StoredChange[] = [];
    for await (const page of inPages<number>(JSON.parse(seqs))) {
      const rows = this.#db.all<ChangeRow>(
        `SELECT changes.seq, path, before, after, undone, call_id AS callId, chat_id AS chatId
         FROM changes JOIN calls ON calls.id = call_id
         WHERE changes.seq IN (SELECT value FROM json_each(?)) ORDER BY changes.seq`,
        JSON.stringify(page),
      );
      for (const { before, after, undone, ...row } of rows)
        changes.push({ ...row, before: JSON.parse(before), after: JSON.parse(after), undone: undone === 1 });
    }
    return changes;
  }

  madeSince(time: number): Pick<PathChange, 'path' | 'after'>[] {
    const sql = 'SELECT path, after FROM checkpoints JOIN changes USING (call_id) WHERE made_at >= ?';
    return this.#db
      .all<{ path: string; after: string }>(sql, time)
      .map(({ path, after }) => ({ path, after: JSON.parse(after) }));
  }

  async update(changes: readonly StoredChange[]): Promise<void> {
    const sql = 'UPDATE changes SET before = ?, after = ?, undone = ?, undone_at = ? WHERE seq = ?';
    const now = Date.now();
    for await (const page of inPages(changes)) {
      this.#db.transaction(() => {
        for (const { seq, before, after, undone } of page)
          this.#db.run(sql, JSON.stringify(before), JSON.stringify(after), Number(undone), now, seq);
      });
    }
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

  #weigh(callId: string): void {
    this.#db.run(
      `UPDATE checkpoints SET bytes = (
         SELECT coalesce(sum(${ROW_BYTES} + coalesce(before ->> 'size', 0) + coalesce(after ->> 'size', 0)), 0)
         FROM changes WHERE call_id = checkpoints.call_id) WHERE call_id = ?`,
      callId,
    );
  }
}
