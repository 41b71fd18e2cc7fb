import type { CallDetail, CallSummary } from '#preload/calls.ts';
import type { Explanation } from '#preload/policy.ts';
import type { Database } from './database.ts';
import type { Presence } from './presence.ts';

/** Where a call came from. */
export interface CallOrigin {
  workspace: string;
  /** Shared by the calls of one turn. A lone call is a turn of its own. */
  turnId: string;
  chatId?: string;
}

export type CallEnd = Omit<CallDetail, 'args'>;

export interface SummaryRow {
  id: string;
  tool: string;
  status: CallSummary['status'];
  action: string;
  outcome: string | null;
  decider: string | null;
  duration_ms: number | null;
  sources: string | null;
}

export const SUMMARY = 'id, tool, status, action, outcome, decider, duration_ms, sources';

const NEVER_RAN =
  'Sluice closed before this call ran. Nothing was done; call it again if it is still needed.';
const UNKNOWN_OUTCOME =
  'Sluice closed while this call was running, so its outcome is unknown. Check before you call it again.';

/** A web address's user may be a token too. This works on the text, which need not be valid JSON. */
const URL_CREDENTIALS = /("url"\s*:\s*"\s*(?:https?:(?:\\?\/){2}|\w+:(?:\\?\/){2}(?=[^/"@]*:)))[^/"]*@/gi;

const toJson = (value: unknown): string | null => (value === undefined ? null : JSON.stringify(value));
const fromJson = <Value>(text: string | null): Value | undefined =>
  text === null ? undefined : JSON.parse(text);

/** Arguments are kept as they were written, and a model may have written broken JSON. */
export function readArgs(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function toSummary(row: SummaryRow): CallSummary {
  return {
    id: row.id,
    tool: row.tool,
    status: row.status,
    action: JSON.parse(row.action),
    outcome: row.outcome ?? undefined,
    decider: fromJson(row.decider),
    durationMs: row.duration_ms ?? undefined,
    sources: fromJson(row.sources),
  };
}

/** Every tool call: what it was, what decided it and how it ended. */
export class Records {
  readonly #db: Database;
  readonly #presence: Presence;

  constructor(db: Database, presence: Presence) {
    this.#db = db;
    this.#presence = presence;
  }

  open(call: CallSummary, args: string, origin: CallOrigin): void {
    this.#db.run(
      `INSERT INTO calls (id, chat_id, turn_id, workspace, started_at, owner, tool, status, action, args)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      call.id,
      origin.chatId ?? null,
      origin.turnId,
      origin.workspace,
      Date.now(),
      this.#presence.owner,
      call.tool,
      call.status,
      JSON.stringify(call.action),
      args.replace(URL_CREDENTIALS, '$1***@'),
    );
  }

  /** With `end`, this is the call's last update. */
  update(call: CallSummary, effects: Explanation['effects'], end?: CallEnd): void {
    this.#db.run(
      `UPDATE calls SET status = ?, action = ?, outcome = ?, decider = ?, duration_ms = ?, sources = ?,
       effects = ?, output = ?, preview = ?, images = ?, owner = ? WHERE id = ?`,
      call.status,
      JSON.stringify(call.action),
      call.outcome ?? null,
      toJson(call.decider),
      call.durationMs ?? null,
      toJson(call.sources),
      JSON.stringify(effects),
      end?.output ?? '',
      toJson(end?.preview),
      toJson(end?.images),
      end ? null : this.#presence.owner,
      call.id,
    );
  }

  /** Gives a result to each call whose process died. */
  closeAbandoned(): void {
    const owners = this.#db.all<{ owner: string }>(
      'SELECT DISTINCT owner FROM calls WHERE owner IS NOT NULL',
    );
    for (const { owner } of owners.filter((row) => !this.#presence.isAlive(row.owner))) {
      this.#db.run(
        `UPDATE calls SET output = iif(status = 'running', ?, ?),
         outcome = iif(status = 'running', 'outcome unknown', 'never ran'), status = 'interrupted', owner = NULL
         WHERE owner = ?`,
        UNKNOWN_OUTCOME,
        NEVER_RAN,
        owner,
      );
    }
  }

  summariesOf(chatId: string): Map<string, CallSummary> {
    const rows = this.#db.all<SummaryRow>(`SELECT ${SUMMARY} FROM calls WHERE chat_id = ?`, chatId);
    return new Map(rows.map((row) => [row.id, toSummary(row)]));
  }

  resultsOf(chatId: string): Map<string, Pick<CallSummary, 'status'> & CallEnd> {
    const rows = this.#db.all<Pick<SummaryRow, 'id' | 'status'> & { output: string; images: string | null }>(
      'SELECT id, status, output, images FROM calls WHERE chat_id = ?',
      chatId,
    );
    return new Map(
      rows.map(({ id, status, output, images }) => [id, { status, output, images: fromJson(images) }]),
    );
  }

  /** Whether a call of this chat has been allowed to touch the path, and did. */
  hasTouched(chatId: string, path: string): boolean {
    const sql = `SELECT 1 FROM calls, json_each(effects) AS effect
      WHERE chat_id = ? AND status = 'ok' AND effect.value ->> 'target' = ?`;
    return this.#db.get(sql, chatId, path) !== undefined;
  }

  detail(id: string): CallDetail {
    const row = this.#db.get<{ args: string; output: string; preview: string | null; images: string | null }>(
      'SELECT args, output, preview, images FROM calls WHERE id = ?',
      id,
    );
    if (!row) throw new Error('There is no record of that call.');
    return {
      args: readArgs(row.args),
      output: row.output,
      preview: fromJson(row.preview),
      images: fromJson(row.images),
    };
  }

  /** A deleted chat takes its content with it. That its calls happened, and why, stays on record. */
  dropContentOf(chatId: string): void {
    this.#db.run(
      `UPDATE calls SET args = '{}', output = '', preview = NULL, images = NULL, sources = NULL WHERE chat_id = ?`,
      chatId,
    );
  }
}
