// From the bytes of a reply to the part of its text that was asked for.
import { decodeBuffer } from 'encoding-sniffer';
import { size } from '#main/common/words.ts';
import { excerptOf, type Excerpt, type Wanted } from './excerpt.ts';

interface Page {
  bytes: Uint8Array;
  mediaType: string;
  charset: string | undefined;
  url: string;
  /** The text as it was sent. */
  raw: boolean;
  wanted: Wanted;
}

const LOOKS_LIKE_HTML = /^\s*<(!doctype html|html|head|body)\b/i;
const NEEDS_SCRIPTS = 'The page has no text; it may need JavaScript, which only the browser tools run.';

/** A line is the unit of a result, so JSON that came as one long line is given several. Numbers keep their digits. */
function spreadJson(text: string): string {
  const { rawJSON } = JSON as unknown as { rawJSON: (text: string) => unknown };
  const keepDigits = (_key: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === 'number' && context?.source ? rawJSON(context.source) : value;
  try {
    return JSON.stringify(JSON.parse(text, keepDigits), null, 1);
  } catch {
    return text;
  }
}

/** Code comes first, so that `list[0](x)` in it is passed over. */
const CODE_OR_TARGET = /```[^]*?(?:```|$)|`[^`\n]*`|(?<=\]\()[^\s()#<`][^\s()`]{0,2000}(?=\)| ")/g;

/** A link that the model had to complete would count as one that it made up. */
function withWholeLinks(markdown: string, base: string): string {
  return markdown.replace(CODE_OR_TARGET, (found) =>
    found.startsWith('`') || URL.canParse(found) ? found : (URL.parse(found, base)?.href ?? found),
  );
}

export async function readPage(page: Page): Promise<Excerpt & { title?: string }> {
  const { bytes, mediaType, charset, wanted } = page;
  const text = decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
    transportLayerEncodingLabel: charset,
    defaultEncoding: 'utf-8',
    // Only HTML and XML declare their own character set; other text gets as far as a byte order mark.
    maxBytes: /^$|html|xml/.test(mediaType) ? 8192 : 3,
  });
  if (text.includes('\0') && !mediaType.startsWith('text/'))
    return { text: mediaType, notice: `The reply is ${size(bytes.length)} of binary data, not text.` };
  if (text.trim() === '') return { text: '', notice: 'The reply is empty.' };
  if (page.raw) return excerptOf({ text, ...wanted });

  if (mediaType ? mediaType.includes('html') : LOOKS_LIKE_HTML.test(text)) {
    const { title, markdown, isCut } = await (await import('./html.ts')).fromHtml(text, page.url);
    const excerpt = excerptOf({ text: markdown, ...wanted });
    const notices = [
      isCut && 'The page is too large or too deeply nested to be read to its end.',
      !isCut && !markdown.replace(/^# .*/, '') && NEEDS_SCRIPTS,
      excerpt.notice,
    ];
    return { ...excerpt, title, notice: notices.filter(Boolean).join(' ') };
  }
  if (mediaType === 'text/markdown') return excerptOf({ text: withWholeLinks(text, page.url), ...wanted });
  const isLongJson = mediaType.endsWith('json') && text.length > wanted.limits.lineChars;
  return excerptOf({ text: isLongJson ? spreadJson(text) : text, ...wanted });
}
