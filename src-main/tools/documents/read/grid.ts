// Shows rows under the numbers and letters that a spreadsheet gives them.
import { count } from '#main/common/words.ts';
import { Page } from '#main/gate/limits.ts';
import type { Result } from '#main/gate/tool.ts';
import { tableRow, tableRule } from '../table.ts';
import { Unreadable, type ReadRequest } from './request.ts';

/** Cells by column, from 0. It may have holes. */
type Cells = string[];

/** Keeps the rows of one sheet that were asked for, and counts the rest. */
export class RowWindow {
  readonly rows: { number: number; cells: Cells }[] = [];
  /** The first row after the window, and the sheet's last, that hold anything. */
  next: number | undefined;
  last = 0;
  readonly #start: number;
  readonly #maxRows: number;
  #room: number;

  constructor({ startRow, maxRows, limits }: ReadRequest) {
    this.#start = startRow;
    this.#maxRows = maxRows ?? limits.rows;
    this.#room = limits.resultChars;
  }

  /** Takes rows in order. Empty ones are left out. */
  add(number: number, cells: Cells): void {
    if (!cells.some((cell) => cell.trim())) return;
    this.last = number;
    if (number < this.#start) return;
    if (this.rows.length >= this.#maxRows || this.#room < 0) {
      this.next ??= number;
      return;
    }
    this.rows.push({ number, cells });
    this.#room -= cells.reduce((sum, cell) => sum + cell.length + 1, 0);
  }
}

export interface Grid {
  title: string;
  /** The `sheet` argument that names it, as JSON, if the file has sheets. */
  address?: string;
  window: RowWindow;
  remark?: string;
}

/** `preface` is the document's own words; `warning` is ours. */
export function showGrids(
  grids: Grid[],
  { startRow, limits }: ReadRequest,
  { preface, warning }: { preface?: string; warning?: string },
): Result {
  const last = Math.max(0, ...grids.map(({ window }) => window.last));
  if (startRow > Math.max(last, 1)) throw new Unreadable(`ends at row ${last}, before start_row.`);

  const page = new Page(limits);
  const notices = [warning];
  let shown = 0;
  if (preface) page.add(preface);
  for (const [index, grid] of grids.entries()) {
    const { address, window } = grid;
    const added = addGrid(page, grid);
    shown += added;
    const next = window.rows[added]?.number ?? window.next;
    const where = `${address ? `sheet: ${address}, ` : ''}start_row: ${next}`;
    if (next) notices.push(`Rows go on to ${window.last}. Read on with ${where}.`);
    if (!page.isFull) continue;
    const following = grids[index + 1];
    const rest = count(grids.length - index - 1, 'more sheet');
    if (following) notices.push(`${rest} did not fit; the next is sheet: ${following.address}.`);
    break;
  }
  const notice = [...notices, page.notice('The result is full.')].filter(Boolean).join(' ');
  return { output: page.lines.join('\n'), notice: notice || undefined, outcome: count(shown, 'row') };
}

/** Returns how many of its rows fitted. */
function addGrid(page: Page, { title, window: { rows, last }, remark }: Grid): number {
  if (page.lines.length > 0) page.add('');
  page.add(`## ${title} (${last > 0 ? count(last, 'row') : 'empty'})`);
  if (remark) page.add(remark);
  if (rows.length === 0) return 0;

  const used = new Set<number>();
  for (const { cells } of rows) cells.forEach((cell, column) => cell.trim() && used.add(column));
  const columns = [...used].sort((one, other) => one - other);
  page.add(tableRow(['Row', ...columns.map(columnLetters)]));
  page.add(tableRule(columns.length + 1));
  const firstLeftOut = rows.findIndex(
    ({ number, cells }) => !page.add(tableRow([String(number), ...columns.map((at) => cells[at] ?? '')])),
  );
  return firstLeftOut < 0 ? rows.length : firstLeftOut;
}

function columnLetters(column: number): string {
  const letter = String.fromCharCode(65 + (column % 26));
  return column < 26 ? letter : columnLetters(Math.floor(column / 26) - 1) + letter;
}
