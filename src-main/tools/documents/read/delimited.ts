import type { Result } from '#main/gate/tool.ts';
import { parseCsv } from '../csv.ts';
import { RowWindow, showGrids } from './grid.ts';
import type { ReadRequest } from './request.ts';

export function readDelimited(text: string, request: ReadRequest): Result {
  const window = new RowWindow(request);
  const { separator, badQuoteRow } = parseCsv(text, (cells, row) => window.add(row, cells));
  const title = `Text separated by ${separator === '\t' ? 'tabs' : `"${separator}"`}`;
  const warning = badQuoteRow
    ? `The quotes in row ${badQuoteRow} do not pair up, so cells and rows from there may have run together. read_file shows the text as saved.`
    : undefined;
  return showGrids([{ title, window }], request, { warning });
}
