import mammoth from 'mammoth';
import { count } from '#main/common/words.ts';
import { Page } from '#main/gate/limits.ts';
import type { Result } from '#main/gate/tool.ts';
import { proseLines } from './prose.ts';
import { Unreadable, type ReadRequest } from './request.ts';
import { toMarkdown, type WordDocument } from './word-markdown.ts';

/** A Word file has no pages until it is laid out, so its rows are the lines of its Markdown. */
export async function readWord(buffer: Buffer, request: ReadRequest): Promise<Result> {
  const { startRow, maxRows, pages, limits } = request;
  let markdown = '';
  await mammoth.convertToHtml(
    { buffer },
    {
      externalFileAccess: false,
      // Takes the parsed tree, and leaves nothing to be made into HTML.
      transformDocument(document: WordDocument): WordDocument {
        markdown = toMarkdown(document);
        return { ...document, children: [] };
      },
    },
  );
  if (!markdown) return { output: '', notice: 'The document has no text.', outcome: 'empty' };

  const lines = proseLines(markdown, limits);
  if (startRow > lines.length) throw new Unreadable(`has only ${count(lines.length, 'line')}.`);
  const page = new Page(limits, maxRows);
  lines.slice(startRow - 1).every((line) => page.add(line));
  const end = startRow - 1 + page.lines.length;
  const notices = [
    pages && 'A Word file has no fixed pages; start_row and max_rows count its lines.',
    page.notice(`Cut after line ${end} of ${lines.length}. Read on with start_row: ${end + 1}.`),
  ];
  return {
    output: page.lines.join('\n'),
    notice: notices.filter(Boolean).join(' ') || undefined,
    outcome: count(page.lines.length, 'line'),
  };
}
