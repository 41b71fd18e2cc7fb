import type { SheetSource } from './workbook.ts';

export type Source = { format: 'docx' | 'pdf'; markdown: string } | ({ format: 'xlsx' } & SheetSource);

export interface Created {
  bytes: Uint8Array;
  /** What it holds, for the preview. */
  text: string;
  /** "PDF of 3 pages". */
  kind: string;
}

const MAX_MARKDOWN_CHARS = 1_000_000;

export async function create(source: Source): Promise<Created> {
  if (source.format === 'xlsx') return (await import('./workbook.ts')).createWorkbook(source);
  if (source.markdown.length > MAX_MARKDOWN_CHARS)
    throw new Error('content is over 1,000,000 characters. Split it into several documents.');
  const blocks = (await import('./markdown.ts')).parseMarkdown(source.markdown);
  const { render } = await (source.format === 'pdf' ? import('./pdf.ts') : import('./word.ts'));
  return { ...(await render(blocks)), text: source.markdown };
}
