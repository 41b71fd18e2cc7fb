// Chooses the part of a long text that fits a result: the next stretch, or the passages about a query.
import MiniSearch from 'minisearch';
import { count, size } from '#main/common/words.ts';
import type { Limits } from '#main/gate/limits.ts';
import { proseLines } from '#main/tools/documents/read/prose.ts';

export interface Wanted {
  /** Both in bytes of UTF-8. */
  offset: number;
  room: number;
  query?: string;
  limits: Limits;
}

export interface Excerpt {
  text: string;
  /** Holds nothing that was taken from the text. */
  notice?: string;
}

interface Passage {
  id: number;
  heading: string;
  text: string;
  offset: number;
}

const PASSAGE_CHARS = 1200;
const MAX_PASSAGES = 8;
/** Below this share of the best passage's score, a match is a common word and no more. */
const RELEVANT = 0.15;

/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[[\p{L}\p{N}\p{M}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]{1,40}/gv;

function stretchOf(text: string, { offset, room, limits }: Wanted): Excerpt {
  const bytes = Buffer.from(text);
  if (offset > 0 && offset >= bytes.length)
    return { text: '', notice: `The text ends at offset ${bytes.length}.` };
  const characterAt = (index: number): number =>
    ((bytes[index] ?? 0) & 0xc0) === 0x80 ? characterAt(index - 1) : index;
  const start = characterAt(offset);
  if (bytes.length - start <= room) return { text: bytes.toString('utf8', start) };
  const lineEnd = bytes.lastIndexOf('\n', start + room - 1) + 1;
  const end = lineEnd > start + room / 2 ? lineEnd : characterAt(start + Math.max(room, 4));
  const more = limits.lifted ? '' : ' max_bytes (to 128 KB) or full_result: true gives more at once.';
  return {
    text: bytes.toString('utf8', start, end),
    notice: `Cut after ${size(end - start)}. Read on with offset: ${end}.${more}`,
  };
}

/** A passage ends at a heading, or once it is long enough, by preference between paragraphs. */
function passagesOf(lines: string[]): Passage[] {
  const passages: Passage[] = [];
  let [heading, offset, inCode] = ['', 0, false];
  for (const line of lines) {
    const isHeading = !inCode && /^#{1,6} /.test(line);
    if (isHeading) heading = line;
    const last = passages.at(-1);
    const longest = PASSAGE_CHARS * (inCode ? 4 : line === '' ? 1 : 2);
    if (last && !isHeading && last.text.length < longest) last.text += `\n${line}`;
    else passages.push({ id: passages.length, heading, text: line, offset });
    if (line.startsWith('```')) inCode = !inCode;
    offset += Buffer.byteLength(line) + 1;
  }
  return passages;
}

function bestPassages(lines: string[], query: string, room: number): Excerpt | undefined {
  const passages = passagesOf(lines);
  const tokenize = (text: string): string[] => text.match(WORD) ?? [];
  const stems = tokenize(query.toLowerCase()).map((word) => word.slice(0, 4));
  const index = new MiniSearch<Passage>({
    fields: ['heading', 'text'],
    tokenize,
    // A word that starts like none of the query's cannot match, and leaving it out is most of the work saved.
    processTerm: (word) => stems.includes(word.toLowerCase().slice(0, 4)) && word.toLowerCase(),
  });
  index.addAll(passages);
  const found = index.search(query, {
    prefix: (word) => word.length > 3,
    fuzzy: 0.25,
    boost: { heading: 2 },
  });
  const chosen: [id: number, text: string][] = [];
  for (const { id, score } of found.slice(0, MAX_PASSAGES)) {
    const { heading, text, offset } = passages[id] as Passage;
    const shown = `(at offset ${offset})\n${text.startsWith(heading) ? '' : `${heading}\n`}${text.trim()}\n`;
    const cost = Buffer.byteLength(shown) + 1;
    if (score < (found[0]?.score ?? 0) * RELEVANT || (cost > room && chosen.length > 0)) break;
    chosen.push([id, shown]);
    room -= cost;
  }
  if (chosen.length === 0) return undefined;
  chosen.sort(([one], [other]) => one - other);
  return {
    text: chosen.map(([, text]) => text).join('\n'),
    notice: `The ${count(chosen.length, 'passage')} of ${passages.length} that best match the query. Give offset and no query to read on from one.`,
  };
}

export function excerptOf({ text: whole, ...wanted }: Wanted & { text: string }): Excerpt {
  const { query, room, limits } = wanted;
  const lines = proseLines(whole, limits);
  const text = lines.join('\n');
  const isShort = Buffer.byteLength(text) <= Math.min(room, PASSAGE_CHARS * 3);
  if (!query || isShort) {
    const stretch = stretchOf(text, wanted);
    const broken =
      text.length > whole.length && `Lines over ${count(limits.lineChars, 'character')} were broken.`;
    return { ...stretch, notice: [broken, stretch.notice].filter(Boolean).join(' ') };
  }
  const best = bestPassages(lines, query, room);
  if (best) return { ...best, text: stretchOf(best.text, { ...wanted, offset: 0 }).text };
  const { text: start, notice = '' } = stretchOf(text, wanted);
  return {
    text: start,
    notice: `Nothing matches the query, so this is the text as it comes. ${notice}`.trim(),
  };
}
