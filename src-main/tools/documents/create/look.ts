// What Word and PDF documents share of their appearance.
import { plainText, type Span } from './markdown.ts';

export const HEADING_POINTS = [20, 16, 13, 12, 11, 11];

export const SHADE = '#F2F2F2';
export const LINE = '#BFBFBF';
export const QUIET = '#595959';
export const LINK = '#0B57D0';

/** In characters. Longer cells wrap, and leave room for the other columns. */
const [NARROWEST, WIDEST] = [4, 40];

/** Each column's part of a table's width. */
export function columnShares(rows: Span[][][]): number[] {
  const needs = (rows[0] ?? []).map((_, column) => {
    const longest = rows.reduce((most, cells) => Math.max(most, plainText(cells[column] ?? []).length), 0);
    return NARROWEST + Math.min(longest, WIDEST);
  });
  const total = needs.reduce((sum, need) => sum + need, 0);
  return needs.map((need) => need / total);
}
