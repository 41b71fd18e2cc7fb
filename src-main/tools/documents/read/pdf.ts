import { getDocumentProxy } from 'unpdf';
import { count } from '#main/common/words.ts';
import { Page } from '#main/gate/limits.ts';
import type { Result } from '#main/gate/tool.ts';
import { proseLines } from './prose.ts';
import { passwordProtected, Unreadable, type ReadRequest } from './request.ts';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type PdfRequest = Pick<ReadRequest, 'pages' | 'limits'>;

/** An annotation, if it is a form field. */
interface Field {
  fieldName?: string;
  fieldValue?: string | string[] | null;
}

const MISSING_TEXT = 'Some Chinese, Japanese or Korean text is missing: its font cannot be decoded.';
const NO_TEXT = 'scanned, blank or in a font that cannot be decoded';

export async function readPdf(bytes: Uint8Array, request: PdfRequest): Promise<Result> {
  let lacksMap = false;
  /** PDF.js asks this for the tables of Asian fonts that a file leaves out, and drops their text in silence. */
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): Promise<never> {
      lacksMap ||= kind === 'cMapUrl';
      return Promise.reject(new Error(`No ${kind} data is bundled.`));
    }
  }
  // Its warnings would go to standard output, which may be carrying JSON.
  const options = { verbosity: 0, BinaryDataFactory };
  const pdf = await getDocumentProxy(new Uint8Array(bytes), options).catch((error: unknown) => {
    throw error instanceof Error && error.name === 'PasswordException' ? passwordProtected() : error;
  });
  try {
    const result = await readPages(pdf, request);
    return lacksMap ? { ...result, notice: `${MISSING_TEXT} ${result.notice ?? ''}`.trim() } : result;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function readPages(pdf: Pdf, { pages, limits }: PdfRequest): Promise<Result> {
  const wanted = parsePages(pages?.trim() || '1-', pdf.numPages);
  const result = new Page(limits);
  const textless: number[] = [];
  let done = 0;
  for (const number of wanted) {
    const text = await textOf(pdf, number);
    if (!text) textless.push(number);
    const lines = proseLines(`## Page ${number} of ${pdf.numPages}\n${text || '(no text)'}\n`, limits);
    if (!lines.every((line) => result.add(line))) break;
    done += 1;
  }
  if (textless.length === wanted.length) {
    const where = pages ? ` on pages ${formatPages(wanted)}` : '';
    throw new Unreadable(`has no text${where}: it is ${NO_TEXT}. A scan needs text recognition (OCR) first.`);
  }

  // A page that fills the result by itself would only be cut again.
  const rest = wanted.slice(Math.max(done, 1));
  const readOn = rest.length > 0 ? ` Read on with pages: "${formatPages(rest)}".` : '';
  const notices = [
    textless.length > 0 && `No text on pages ${formatPages(textless)}: ${NO_TEXT}.`,
    result.notice(`Cut in page ${wanted[done]}.${readOn}`),
  ];
  return {
    output: result.lines.join('\n').trimEnd(),
    notice: notices.filter(Boolean).join(' ') || undefined,
    outcome: `${done < pdf.numPages ? `${done} of ` : ''}${count(pdf.numPages, 'page')}`,
  };
}

async function textOf(pdf: Pdf, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  const { items } = await page.getTextContent();
  // What was typed into a form is no part of the page's own text.
  const answers = ((await page.getAnnotations()) as Field[])
    .filter(({ fieldValue }) => fieldValue?.length)
    .map(({ fieldName, fieldValue }) => `\n[Field ${fieldName}: ${String(fieldValue)}]`);
  page.cleanup();
  const pieces = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : ''));
  return [...pieces, ...new Set(answers)].join('').trim();
}

/** A range may run past the end, but not start there. */
function parsePages(pages: string, total: number): number[] {
  const numbers = new Set<number>();
  for (const range of pages.split(',')) {
    const [, from, dash, to] = /^\s*(\d+)\s*(?:([-–])\s*(\d*)\s*)?$/.exec(range) ?? [];
    const first = Number(from);
    const last = dash ? Number(to || Infinity) : first;
    if (!(first >= 1 && first <= last))
      throw new Unreadable('was not read: pages count from 1, and are written as "2", "1-3,7" or "5-".');
    if (first > total) throw new Unreadable(`has only ${count(total, 'page')}.`);
    for (let number = first; number <= Math.min(last, total); number++) numbers.add(number);
  }
  return [...numbers].sort((one, other) => one - other);
}

/** The reverse of `parsePages`. */
function formatPages(numbers: number[]): string {
  const starts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const ends = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  return starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`)).join(',');
}
