// Tells what a document is from its content, since extensions are often wrong, and loads the reader for it.
import { messageOf } from '#main/common/errors.ts';
import { firstLine } from '#main/common/words.ts';
import type { Result } from '#main/gate/tool.ts';
import { signatureOf } from '#main/tools/files/signatures.ts';
import { decode, formatOf } from '#main/workspace/encoding.ts';
import { readAt } from '#main/workspace/open.ts';
import { passwordProtected, Unreadable, type ReadRequest } from './request.ts';

const MAX_BYTES = 100 * 2 ** 20;

export async function read(request: ReadRequest): Promise<Result> {
  const { path, shown } = request;
  const { bytes } = await readAt(path, MAX_BYTES, shown);
  if (bytes.length === 0) return { output: '', notice: 'The file is empty.', outcome: 'empty' };
  try {
    return await readContent(bytes, request);
  } catch (error) {
    const problem =
      error instanceof Unreadable
        ? error.message
        : `is damaged and cannot be read (${firstLine(messageOf(error), 100)}). Ask the user for another copy.`;
    throw new Error(`${shown} ${problem}`, { cause: error });
  }
}

/** For a PDF that is no file, such as a download. */
export async function readPdf({
  bytes,
  limits,
}: Pick<ReadRequest, 'limits'> & { bytes: Uint8Array }): Promise<Result> {
  return (await import('./pdf.ts')).readPdf(bytes, { limits });
}

async function readContent(bytes: Buffer, request: ReadRequest): Promise<Result> {
  const signature = signatureOf(bytes);
  if (signature === 'pdf') return (await import('./pdf.ts')).readPdf(bytes, request);
  if (signature === 'zip') return readArchive(bytes, request);
  if (signature === 'compound') return (await import('./workbook.ts')).readCompound(bytes, request);
  if (signature) throw new Unreadable('is an image. Use read_file.');

  const format = formatOf(bytes);
  if (!format) {
    throw new Unreadable(
      `is not a PDF, Word or Excel file, and is not text: byte ${bytes.indexOf(0) + 1} is NUL. If it is meant to be CSV, save it as UTF-8.`,
    );
  }
  const text = decode(bytes, format);
  const start = text.slice(0, 4096).trimStart();
  if (start.startsWith('{\\rtf')) throw new Unreadable('is an RTF file. Ask the user to save it as .docx.');
  if (/^<(\?xml|!doctype|html|head|meta|table)\b/i.test(start)) {
    // What many web applications export as ".xls".
    if (/<(table|(ss:)?Workbook)\b/i.test(text))
      return (await import('./workbook.ts')).readWorkbook(text, 'markup', request);
    throw new Unreadable('is a web page or XML, not a document. Use read_file.');
  }
  return (await import('./delimited.ts')).readDelimited(text, request);
}

async function readArchive(bytes: Buffer, request: ReadRequest): Promise<Result> {
  const { checked, parts } = await (await import('./archive.ts')).checkArchive(bytes);
  const has = (pattern: RegExp): boolean => Object.keys(parts).some((name) => pattern.test(name));
  if (has(/^word\//)) return (await import('./word.ts')).readWord(checked, request);
  if (parts['META-INF/manifest.xml']?.includes('encryption-data')) throw passwordProtected();
  const isExcel = has(/^xl\/workbook\./);
  if (isExcel || parts.mimetype?.includes('opendocument.spreadsheet'))
    return (await import('./workbook.ts')).readWorkbook(checked, isExcel ? 'xlsx' : 'ods', request);
  throw new Unreadable(
    'is a ZIP archive with no Word document or workbook in it. For slides or an .odt, ask the user for a PDF.',
  );
}
