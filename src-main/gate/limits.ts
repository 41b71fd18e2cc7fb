import { count, shorten } from '#main/common/words.ts';
import type { Result } from './tool.ts';

export interface Limits {
  resultChars: number;
  lineChars: number;
  /** Matching lines, unless the call names a number; and the most that it may name. */
  matches: number;
  maxMatches: number;
  paths: number;
  /** Of a sheet, unless the call names a number. */
  rows: number;
  /** Only the memory guard is left, so `full_result` would not help. */
  lifted: boolean;
}

const USUAL: Limits = {
  resultChars: 128_000,
  lineChars: 2000,
  matches: 500,
  maxMatches: 2000,
  paths: 2000,
  rows: 200,
  lifted: false,
};

const MEMORY_GUARD = 8_000_000;
const LIFTED: Limits = {
  resultChars: MEMORY_GUARD,
  lineChars: MEMORY_GUARD / 2,
  matches: Infinity,
  maxMatches: Infinity,
  paths: Infinity,
  rows: Infinity,
  lifted: true,
};

/** Kept free for the notice. */
const NOTICE_CHARS = 400;

export const limitsFor = (lifted: boolean): Limits => (lifted ? LIFTED : USUAL);

/** Collects lines up to the limits, so that a tool can stop working once its result is full. */
export class Page {
  readonly lines: string[] = [];
  /** A line was turned away. */
  isFull = false;
  readonly #limits: Limits;
  readonly #maxLines: number;
  #room: number;
  #shortened = 0;

  constructor(limits: Limits, maxLines = Infinity) {
    this.#limits = limits;
    this.#maxLines = maxLines;
    this.#room = limits.resultChars - NOTICE_CHARS;
  }

  /** Takes a line without its ending. False if there is no room for it. */
  add(line: string): boolean {
    const kept = shorten(line, this.#limits.lineChars);
    this.isFull ||= this.lines.length >= this.#maxLines || kept.length >= this.#room;
    if (this.isFull) return false;
    if (kept !== line) this.#shortened += 1;
    this.lines.push(kept);
    this.#room -= kept.length + 1;
    return true;
  }

  /** Says what was left out, if anything. `ifFull` tells how to read on. */
  notice(ifFull: string): string | undefined {
    const { lineChars, lifted } = this.#limits;
    const remarks = [
      this.isFull && ifFull,
      this.#shortened > 0 && `${count(this.#shortened, 'line')} cut at ${count(lineChars, 'character')}.`,
    ].filter(Boolean);
    if (remarks.length === 0) return undefined;
    return [...remarks, ...(lifted ? [] : ['full_result: true lifts the limits.'])].join(' ');
  }
}

/** Holds every result to the limits, whether or not its tool did. */
export function limit(result: Result, limits: Limits): Result {
  if (result.output.length <= limits.lineChars) return result;
  const page = new Page(limits);
  const lines = result.output.split('\n');
  // The empty piece after a last newline takes no room.
  const fits = lines.every((line, index) => (index === lines.length - 1 && line === '') || page.add(line));
  const notice = page.notice(`Cut after ${count(page.lines.length, 'line')} of ${lines.length}.`);
  if (fits && !notice) return result;
  return {
    ...result,
    output: page.lines.join('\n'),
    notice: [result.notice, notice].filter(Boolean).join(' '),
  };
}
