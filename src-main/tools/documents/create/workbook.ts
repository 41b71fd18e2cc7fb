import * as XLSX from '@e965/xlsx';
import { count } from '#main/common/words.ts';
import { parseCsv } from '../csv.ts';
import { tableRow } from '../table.ts';
import type { Created } from './create.ts';
import { parseMarkdown, plainText } from './markdown.ts';

type Value = string | number | boolean | null;

export type SheetSource = { sheets: { name: string; rows: Value[][] }[] } | { csv: string };

/** Excel's own limits, but for the number of cells. */
const MAX_CELLS = 1_000_000;
const MAX_COLUMNS = 16_384;
const MAX_CELL_CHARS = 32_767;
const MAX_DIGITS = 15;
const SHEET_NAME = /^(?!'|history$)[^\\/?*[\]:\p{Cc}]{1,31}(?<!')$/iu;

export function createWorkbook(source: SheetSource): Created {
  const sheets = 'csv' in source ? [{ name: 'Sheet1', rows: rowsIn(source.csv) }] : source.sheets;
  const allRows = sheets.flatMap(({ rows }) => rows);
  if (allRows.reduce((sum, row) => sum + (row.length || 1), 0) > MAX_CELLS)
    throw new Error(`A workbook may have ${count(MAX_CELLS, 'cell')}. Split it into several.`);
  if (allRows.some((row) => row.length > MAX_COLUMNS))
    throw new Error(`A row may have ${count(MAX_COLUMNS, 'cell')}.`);

  const book = XLSX.utils.book_new();
  for (const { name, rows } of sheets) {
    if (
      !SHEET_NAME.test(name) ||
      book.SheetNames.some((taken) => taken.toLowerCase() === name.toLowerCase())
    ) {
      throw new Error(
        `A sheet cannot be called ${JSON.stringify(name)}. A name is unique, has 1 to 31 characters and none of \\ / ? * [ ] :, and is not "History".`,
      );
    }
    XLSX.utils.book_append_sheet(book, toSheet(rows, 'csv' in source ? guessCell : toCell), name);
  }
  const lines = sheets.flatMap(({ name, rows }) => [
    `## ${name}`,
    ...rows.map((row) => tableRow(row.map((value) => String(value ?? '')))),
  ]);
  return {
    bytes: XLSX.write(book, { type: 'buffer', bookType: 'xlsx', bookSST: true, compression: true }) as Buffer,
    text: lines.join('\n'),
    kind: `workbook of ${count(sheets.length, 'sheet')} and ${count(allRows.length, 'row')}`,
  };
}

/** CSV, or the Markdown table that a model may well send in its place. */
function rowsIn(text: string): string[][] {
  const [table, ...more] = /^\s*\|/.test(text) ? parseMarkdown(text) : [];
  if (table?.kind === 'table' && more.length === 0) return table.rows.map((cells) => cells.map(plainText));
  const rows: string[][] = [];
  const { badQuoteRow } = parseCsv(text.trimEnd(), (cells) => rows.push(cells));
  if (badQuoteRow) throw new Error(`The quotes in row ${badQuoteRow} of content do not pair up.`);
  return rows;
}

function toSheet(rows: Value[][], convert: typeof toCell): XLSX.WorkSheet {
  const widths: number[] = [];
  const cells = rows.map((row, r) =>
    row.map((value, c) => {
      const { length } = String(value ?? '');
      if (length > MAX_CELL_CHARS) {
        const cell = XLSX.utils.encode_cell({ r, c });
        throw new Error(`Cell ${cell} is over ${count(MAX_CELL_CHARS, 'character')}, which Excel refuses.`);
      }
      widths[c] = Math.max(widths[c] ?? 10, Math.min(length + 2, 60));
      return convert(value);
    }),
  );
  return { ...XLSX.utils.aoa_to_sheet(cells, { dense: true }), '!cols': widths.map((wch) => ({ wch })) };
}

function toCell(value: Value): XLSX.CellObject | undefined {
  if (value === null || value === '') return undefined;
  if (typeof value === 'boolean') return { t: 'b', v: value };
  // Without a format, a long whole number shows as 1.23457E+12.
  if (typeof value === 'number')
    return { t: 'n', v: value, z: Number.isSafeInteger(value) ? '0' : undefined };
  // The file format reads _x0041_ as "A". With the Text format, even editing the cell makes no formula of it.
  return {
    t: 's',
    v: value.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_'),
    z: /^\s*[=+\-@\d]/.test(value) ? '@' : undefined,
  };
}

/** CSV has no types. Text becomes a number only where the number will look exactly the same. */
function guessCell(value: Value): XLSX.CellObject | undefined {
  const [number, whole = '', decimals = ''] = /^-?(0|[1-9]\d*)(?:\.(\d+))?$/.exec(String(value)) ?? [];
  if (!number || whole.length + decimals.length > MAX_DIGITS) return toCell(value);
  return { t: 'n', v: Number(number), z: decimals ? `0.${'0'.repeat(decimals.length)}` : '0' };
}
