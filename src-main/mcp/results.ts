// From a server's result to text and images for a model.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { count, firstLine, shorten, size } from '#main/common/words.ts';
import type { Limits } from '#main/gate/limits.ts';
import type { Result } from '#main/gate/tool.ts';
import type { Json } from '#main/store/settings-text.ts';
import type { ResultImage } from '#preload/calls.ts';

const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/;
/** As base64: the most that Anthropic takes. */
const MAX_IMAGE_CHARS = 5 * 2 ** 20;
const MAX_IMAGES = 8;

const text = z.string().optional().catch(undefined);
const contents = z.object({ uri: text, mimeType: text, text, blob: text });
const block = z.object({
  ...contents.shape,
  type: text,
  data: text,
  name: text,
  description: text,
  resource: contents.optional().catch(undefined),
});

/** Adds an image to `images` if a model can be sent it. Base64 never goes into the text. */
function describeBinary(mediaType: string, data: string, images: ResultImage[]): string {
  const label = `${shorten(mediaType, 100)} of ${size(Math.floor(data.length * 0.75))}`;
  const fits = IMAGE_TYPES.test(mediaType) && data.length <= MAX_IMAGE_CHARS && images.length < MAX_IMAGES;
  if (!fits || !/^[A-Za-z\d+/]+={0,2}$/.test(data)) return `[${label}, not shown]`;
  images.push({ mediaType, data });
  return `[${label}]`;
}

function describeBlock(item: unknown, images: ResultImage[]): string {
  const { type = 'unknown', resource, ...rest } = block.safeParse(item).data ?? block.parse({});
  if (type === 'resource_link')
    return `[resource link: ${[rest.uri, rest.name, rest.description].filter(Boolean).join(' · ')}]`;
  const { text: words, mimeType = 'data', blob = rest.data, uri } = resource ?? rest;
  const isText = /^text\/|[/+](json|xml)$/.test(mimeType);
  const body =
    words ??
    (blob === undefined
      ? `[${shorten(type, 40)} content, not shown]`
      : isText
        ? Buffer.from(blob, 'base64').toString()
        : describeBinary(mimeType, blob, images));
  return resource ? `[resource: ${uri}]\n${body}` : body;
}

/** Most servers answer with JSON on one line, of which the limit on lines would leave only the start. */
function breakJson(json: string, { lineChars, resultChars }: Limits): string {
  if (json.length <= lineChars || !/^\s*[[{]/.test(json)) return json;
  let lineStart = 0;
  const head = json
    .slice(0, resultChars)
    .replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|,(?!\s*\n)/g, (token, at: number) => {
      if (token !== ',' || at - lineStart < lineChars / 10) return token;
      lineStart = at;
      return ',\n';
    });
  return head + json.slice(resultChars);
}

function isJsonOf(value: unknown, json: string): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(json), value);
  } catch {
    return false;
  }
}

export function toResult(answer: Json, limits: Limits, redact: (text: string) => string): Result {
  const images: ResultImage[] = [];
  const parts = [answer.content ?? []].flat().map((item) => describeBlock(item, images));
  const { structuredContent: data } = answer;
  if (data !== undefined && data !== null) {
    // It usually repeats the text, as JSON or wrapped in one key.
    const [only, ...others] = Object.values(data);
    const wraps = others.length === 0 && (parts.includes(only) || isDeepStrictEqual(only, answer.content));
    const repeats = parts.some(
      (part) => isJsonOf(data, part) || (others.length === 0 && isJsonOf(only, part)),
    );
    if (!wraps && !repeats) parts.push(JSON.stringify(data));
  }
  const output = parts.map((part) => breakJson(redact(part), limits)).join('\n') || '(no output)';
  if (answer.isError === true)
    return { output, images, cutOff: firstLine(output, 300), notice: 'The tool reported an error.' };
  return { output, ...(images.length > 0 && { images, outcome: count(images.length, 'image') }) };
}
