import type { ActivityFilter, ActivityPage, ActivityRange, ActivityRow } from '#preload/activity.ts';
import type { CallSummary } from '#preload/calls.ts';
import type { Explanation } from '#preload/policy.ts';
import type { Database } from './database.ts';
import { readArgs, SUMMARY, toSummary, type CallOrigin, type SummaryRow } from './records.ts';

/** What `sluice log --json` and an export give for each call. */
export interface CallRecord extends CallSummary, CallOrigin {
  startedAt: number;
  args: unknown;
  effects: Explanation['effects'];
}

/** A call that the user allowed once, or declined. */
export interface AnsweredCall {
  tool: string;
  allowed: boolean;
  effects: Explanation['effects'];
}

interface PlacedRow extends SummaryRow {
  seq: number;
  chat_id: string | null;
  workspace: string;
  started_at: number;
}

const PLACED = `${SUMMARY}, seq, chat_id, workspace, started_at`;
const TITLE = '(SELECT title FROM chats WHERE chats.id = chat_id)';

/** What people see of a call, without JSON's keys and escapes. */
const SEARCHED = `lower(concat_ws(' ', tool, action ->> 'verb', action ->> 'past', action ->> 'subject', outcome,
  decider ->> 'label', ${TITLE},
  iif(json_valid(args), (SELECT group_concat(atom, ' ') FROM json_tree(args)), args)))`;

const PAGE_ROWS = 200;
/** A search that finds little still answers soon, and one that is no longer wanted ends there. */
const PAGE_REACH = 10_000;

/** SQLite folds the case of ASCII alone, so any other letter is given in both. */
function globFor(word: string): string {
  const pattern = word.toLowerCase().replace(/[*?[]|\P{ASCII}/gu, (letter) => {
    const upper = letter.toUpperCase();
    return `[${letter}${upper.length === letter.length ? upper : ''}]`;
  });
  return `*${pattern}*`;
}

/** Reads the record of calls. A search can take long, so the window does it on a thread of its own. */
export class Activity {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Newest first. */
  list({ limit, ...filter }: ActivityFilter & { limit: number }): CallRecord[] {
    return this.#records(filter, limit).records;
  }

  /** Newest first, holding few in memory at a time. */
  *all(filter: ActivityFilter): Generator<CallRecord[]> {
    for (
      let page = this.#records(filter, PAGE_ROWS);
      page.last;
      page = this.#records({ ...filter, before: page.last }, PAGE_ROWS)
    )
      yield page.records;
  }

  page(filter: ActivityFilter, { after = 0, before }: ActivityRange): ActivityPage {
    const { newest = 0, unfinished = null } =
      this.#db.get<{ newest: number; unfinished: number | null }>(
        `SELECT (SELECT coalesce(max(seq), 0) FROM calls) AS newest,
         (SELECT min(+seq) FROM calls WHERE owner IS NOT NULL) AS unfinished`,
      ) ?? {};
    const end = before ?? newest + 1;
    const start = Math.max(after, end - PAGE_REACH);
    const rows = this.#select<PlacedRow & { title: string | null }>(
      `${PLACED}, ${TITLE} AS title`,
      { ...filter, after: start, before: end },
      PAGE_ROWS,
    );
    return {
      rows: rows.map((row): ActivityRow => ({
        ...toPlaced(row),
        seq: row.seq,
        chatTitle: row.title ?? undefined,
      })),
      next: rows[PAGE_ROWS - 1]?.seq ?? (start > after ? start + 1 : undefined),
      settled: unfinished === null ? newest : unfinished - 1,
    };
  }

  /** Differs after any write to the database, by this process or another. */
  version(): string {
    const sql = `SELECT total_changes() || ' ' || data_version AS version FROM pragma_data_version`;
    return this.#db.get<{ version: string }>(sql)?.version ?? '';
  }

  /** The latest calls that were allowed once, and all that were ever declined. */
  answered(workspace: string, mostAllowed: number): AnsweredCall[] {
    const sql = `SELECT tool, effects FROM calls WHERE workspace = ? AND decider ->> 'answer' = ?
      ORDER BY seq DESC LIMIT ?`;
    const select = (answer: 'once' | 'cancel', limit: number): AnsweredCall[] =>
      this.#db
        .all<{ tool: string; effects: string }>(sql, workspace, answer, limit)
        .map(({ tool, effects }) => ({ tool, allowed: answer === 'once', effects: JSON.parse(effects) }));
    return [...select('once', mostAllowed), ...select('cancel', -1)];
  }

  dismiss(workspace: string, tool: string, folder: string): void {
    this.#db.run('INSERT OR IGNORE INTO dismissed_suggestions VALUES (?, ?, ?)', workspace, tool, folder);
  }

  dismissed(workspace: string): { tool: string; folder: string }[] {
    return this.#db.all('SELECT tool, folder FROM dismissed_suggestions WHERE workspace = ?', workspace);
  }

  #records(filter: ActivityFilter & ActivityRange, limit: number): { records: CallRecord[]; last?: number } {
    const rows = this.#select<PlacedRow & { turn_id: string; effects: string; args: string }>(
      `${PLACED}, turn_id, effects, args`,
      filter,
      limit,
    );
    const records = rows.map((row) => ({
      ...toPlaced(row),
      turnId: row.turn_id,
      effects: JSON.parse(row.effects),
      args: readArgs(row.args),
    }));
    return { records, last: rows.at(-1)?.seq };
  }

  #select<Row>(columns: string, filter: ActivityFilter & ActivityRange, limit: number): Row[] {
    const words = filter.search?.match(/[^\s\0]+/g) ?? [];
    const conditions: [sql: string, value: string | number | undefined][] = [
      ['seq > ?', filter.after ?? 0],
      ['seq < ?', filter.before],
      ['workspace = ?', filter.workspace],
      ['chat_id = ?', filter.chatId],
      ['tool = ?', filter.tool],
      [`iif(owner IS NULL, status, 'unfinished') = ?`, filter.status],
      [`decider ->> 'by' = ?`, filter.decidedBy],
      ...words.map((word): [string, string] => [`${SEARCHED} GLOB ?`, globFor(word)]),
    ];
    const given = conditions.filter(([, value]) => value !== undefined);
    return this.#db.all<Row>(
      `SELECT ${columns} FROM calls WHERE ${given.map(([sql]) => sql).join(' AND ')} ORDER BY seq DESC LIMIT ?`,
      ...given.map(([, value]) => value ?? null),
      limit,
    );
  }
}

function toPlaced(row: PlacedRow): Omit<ActivityRow, 'seq'> {
  return {
    ...toSummary(row),
    chatId: row.chat_id ?? undefined,
    workspace: row.workspace,
    startedAt: row.started_at,
  };
}
