// Delimited text, with its separator worked out from the text itself.
import Papa from 'papaparse';

/** On a tie the earlier wins: commas also turn up in numbers and prose, and tabs hardly do. */
const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLE_ROWS = 200;
const SAMPLE_CHARS = 2 ** 18;

export interface CsvTraits {
  separator: string;
  /** The first row, from 1, whose quotes do not pair up. Cells from there on may have run together. */
  badQuoteRow?: number;
}

/** Gives `visit` each row with its number in a spreadsheet, which counts empty rows but no `sep=` line. */
export function parseCsv(saved: string, visit: (cells: string[], row: number) => void): CsvTraits {
  const [declaration = '', declared] = /^"?sep=(.)"?[,;\t]*(?:\r\n?|\n)/i.exec(saved) ?? [];
  const text = saved.slice(declaration.length).replace(/\r\n?/g, '\n');
  const traits: CsvTraits = { separator: declared ?? guessSeparator(text.slice(0, SAMPLE_CHARS)) };
  let row = 0;
  Papa.parse<string[]>(text, {
    delimiter: traits.separator,
    newline: '\n',
    step({ data, errors }) {
      row += 1;
      if (errors.length > 0) traits.badQuoteRow ??= row;
      visit(data, row);
    },
  });
  return traits;
}

/** The one that splits the most rows into the same number of cells. The library's guess trips over title rows. */
function guessSeparator(sample: string): string {
  const scores = SEPARATORS.map((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(sample, { delimiter, newline: '\n', preview: SAMPLE_ROWS });
    const misquoted = new Set(errors.map(({ row }) => row));
    const split = data.filter((cells, row) => cells.length > 1 && !misquoted.has(row));
    const byWidth = Map.groupBy(split, (cells) => cells.length);
    // Ragged rows count too, for less.
    return Math.max(0, ...byWidth.values().map((rows) => rows.length)) + split.length;
  });
  const best = Math.max(...scores);
  return (best > 0 && SEPARATORS[scores.indexOf(best)]) || ',';
}
