// Excel and OpenDocument spreadsheets.
import * as XLSX from '@e965/xlsx';
import * as codePages from '@e965/xlsx/dist/cpexcel.full.mjs';
import { messageOf } from '#main/common/errors.ts';
import { count } from '#main/common/words.ts';
import type { Result } from '#main/gate/tool.ts';
import { RowWindow, showGrids, type Grid } from './grid.ts';
import { passwordProtected, Unreadable, type ReadRequest } from './request.ts';

/** Excel shows these two in the order of the reader's country, so they have no one true look. */
const LOCAL_FORMATS: Record<string, string> = { 'm/d/yy': 'yyyy-mm-dd', 'm/d/yy h:mm': 'yyyy-mm-dd hh:mm' };

/** Where a format needs more than the common options. */
const OPTIONS = {
  // Without stubs, a formula that was never worked out is dropped.
  xlsx: { sheetStubs: true },
  xls: {},
  // It stores each cell's text as shown.
  ods: { cellText: true },
  markup: { type: 'string', raw: true },
} satisfies Record<string, XLSX.ParsingOptions>;

type Format = keyof typeof OPTIONS;

XLSX.set_cptable(codePages);

/** The container of Office 97–2003 files, and of newer ones that have a password. */
export function readCompound(bytes: Buffer, request: ReadRequest): Result {
  const container = XLSX.CFB.read(bytes, { type: 'buffer' });
  const has = (stream: string): boolean => XLSX.CFB.find(container, `/${stream}`) !== null;
  if (has('EncryptedPackage')) throw passwordProtected();
  if (has('WordDocument'))
    throw new Unreadable('is an old Word file (.doc). Ask the user to save it as .docx or PDF.');
  if (has('Workbook') || has('Book')) return readWorkbook(bytes, 'xls', request);
  throw new Unreadable('is an Office file that is neither Word nor Excel. Ask the user to save it as PDF.');
}

export function readWorkbook(content: Buffer | string, format: Format, request: ReadRequest): Result {
  const book = parse(content, format);
  const names = book.SheetNames;
  const isHidden = (index: number): boolean => Boolean(book.Workbook?.Sheets?.[index]?.Hidden);
  const listed = names.map((name, index) => name + (isHidden(index) ? ' (hidden)' : ''));
  const preface = `Sheets: ${listed.join(', ')}`;
  const named = request.sheet ? findSheet(names, request.sheet) : undefined;
  if (request.sheet && named === undefined) {
    // The names are the document's words, so they go in the output, which is fenced.
    const problem = `${request.shown} has no sheet ${JSON.stringify(request.sheet)}. It has ${count(names.length, 'sheet')}.`;
    return { output: preface, notice: problem, cutOff: problem };
  }
  const chosen = named === undefined ? [...names.keys()].filter((index) => !isHidden(index)) : [named];

  const grids = chosen.map((index): Grid => {
    const name = names[index] ?? '';
    const sheet = book.Sheets[name];
    if (!sheet) throw new Error(`sheet ${index + 1} is missing or broken`);
    const window = rowsOf(sheet, request, Boolean(book.Workbook?.WBProps?.date1904));
    return { title: name, address: addressOf(names, index), window, remark: describeMerges(sheet, window) };
  });
  const hidden = request.sheet ? 0 : names.length - chosen.length;
  return showGrids(grids, request, {
    preface: names.length > 1 ? preface : undefined,
    warning:
      hidden > 0 ? `${count(hidden, 'hidden sheet')} left out; name one as sheet to read it.` : undefined,
  });
}

function parse(content: Buffer | string, format: Format): XLSX.WorkBook {
  try {
    return XLSX.read(content, {
      type: 'buffer',
      dense: true,
      // Only the rows that are shown get formatted.
      cellText: false,
      cellHTML: false,
      cellNF: true,
      ...OPTIONS[format],
    });
  } catch (error) {
    throw /password|encrypt/i.test(messageOf(error)) ? passwordProtected() : error;
  }
}

/** Notices are not fenced, so they give a sheet's position: as "2.0" if another sheet is named 2. */
function addressOf(names: string[], index: number): string {
  const number = String(index + 1);
  return findSheet(names, number) === index ? number : `"${number}.0"`;
}

function findSheet(names: string[], wanted: string): number | undefined {
  const loosely = (name: string): string => name.normalize().trim().toLowerCase();
  return [names.indexOf(wanted), names.map(loosely).indexOf(loosely(wanted)), Number(wanted) - 1].find(
    (candidate) => candidate in names,
  );
}

/** Visits only the cells that exist. The range that a sheet declares may be vast, or too small. */
function rowsOf(sheet: XLSX.WorkSheet, request: ReadRequest, date1904: boolean): RowWindow {
  const window = new RowWindow(request);
  (sheet['!data'] as XLSX.CellObject[][] | undefined)?.forEach((row, index) => {
    const mayShow = index + 1 >= request.startRow && !window.next;
    const cells = row.map((cell) =>
      mayShow || cell.t === 'z' ? textOf(cell, date1904) : String(cell.v ?? ''),
    );
    window.add(index + 1, cells);
  });
  return window;
}

function textOf(cell: XLSX.CellObject, date1904: boolean): string {
  const { t: type, v: value, f: formula, z: format = 'General' } = cell;
  if (cell.w) return cell.w.trim();
  // Programs other than spreadsheets save a formula without working it out.
  if (type === 'z' || value === undefined) return formula ? `=${formula}` : '';
  if (type !== 'n') return type === 's' ? String(value) : XLSX.utils.format_cell(cell);
  // "General" would round to the width of a column, and make 1.23457E+12 of a bar code.
  const plain = String(Number.isInteger(value) ? value : Number(Number(value).toPrecision(15)));
  if (format === 'General' || format === '@') return plain;
  try {
    return XLSX.SSF.format(LOCAL_FORMATS[format] ?? format, value, { date1904 }).trim() || plain;
  } catch {
    return plain;
  }
}

function describeMerges(sheet: XLSX.WorkSheet, { rows }: RowWindow): string | undefined {
  const [first = Infinity, last = 0] = [rows[0]?.number, rows.at(-1)?.number];
  const merges = sheet['!merges']?.filter(({ s, e }) => s.r < last && e.r + 1 >= first) ?? [];
  if (merges.length === 0) return undefined;
  return `Merged, with the value in the first cell: ${merges.map((range) => XLSX.utils.encode_range(range)).join(', ')}`;
}
