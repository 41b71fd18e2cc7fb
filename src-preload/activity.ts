import type { CallStatus, CallSummary } from './calls.ts';
import type { Decider, Rule } from './policy.ts';

/** Each key narrows the choice. */
export interface ActivityFilter {
  workspace?: string;
  chatId?: string;
  tool?: string;
  /** `unfinished` is queued, waiting or running. */
  status?: Exclude<CallStatus, 'queued' | 'waiting' | 'running'> | 'unfinished';
  decidedBy?: Decider['by'];
  /** Words, as plain text in any case. Each must be in the call's sentence, arguments, decider or chat's title. */
  search?: string;
}

/** A stretch of the record, by `seq`. Neither end is part of it. */
export interface ActivityRange {
  after?: number;
  before?: number;
}

export interface ActivityRow extends CallSummary {
  /** Its place in the record. Later calls have higher numbers. */
  seq: number;
  startedAt: number;
  workspace: string;
  chatId?: string;
  /** Absent once the chat is deleted. */
  chatTitle?: string;
}

export interface ActivityPage {
  /** Newest first. May be empty though more follow, since one request searches only so far. */
  rows: ActivityRow[];
  /** The `before` of the next page, if there is one. */
  next?: number;
  /** Every call up to this `seq` had ended, so only later ones need reading again. */
  settled: number;
}

/** A rule that would have spared the user some answers. */
export interface Suggestion {
  tool: string;
  /** Relative to the workspace. */
  folder: string;
  /** How many calls that were allowed once it would have covered. */
  count: number;
  rule: Rule;
}
