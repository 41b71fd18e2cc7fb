// Between a file's bytes and an editor's text, whose lines always end in LF.
import { compare, splitLines } from './diff.ts';
import { decode, formatOf, fromUnits, toUnits } from './encoding.ts';
import { endingAt, toLf, unitsOf } from './text-change.ts';

const DIFF_TIMEOUT_MS = 2000;

/** Undefined for a binary file. */
export function toEditor(bytes: Buffer): { text: string; format: string[] } | undefined {
  const format = formatOf(bytes);
  if (!format) return undefined;
  const stored = decode(bytes, format);
  const traits = [
    format.encoding !== 'utf-8' && format.encoding.toUpperCase(),
    format.bom > 0 && 'BOM',
    stored.includes('\r\n') && (/(?<!\r)\n/.test(stored) ? 'Mixed line endings' : 'CRLF'),
  ];
  return { text: toLf(stored), format: traits.filter((trait) => trait !== false) };
}

/** A line that was left alone keeps its very bytes. Any other ends as the one that it replaces or precedes. */
export function fromEditor(before: Buffer | undefined, text: string): Buffer {
  const format = before && formatOf(before);
  if (!before || !format) return Buffer.from(text);
  const units = toUnits(before.subarray(format.bom), format);
  const stored = splitLines(units);
  const { runs } = compare(splitLines(toLf(decode(before, format))), splitLines(text), DIFF_TIMEOUT_MS);

  const pieces: string[] = [];
  let [line, offset] = [0, 0];
  let replaced: string[] = [];
  for (const { sign, lines } of runs) {
    if (sign !== '+') {
      const own = stored.slice(line, (line += lines.length));
      const joined = own.join('');
      offset += joined.length;
      replaced = sign === '-' ? own : [];
      if (sign === ' ') pieces.push(joined);
      continue;
    }
    // The editor shows bytes that it cannot read as U+FFFD, and saving that character would destroy them.
    const unreadable = lines.find((each) => each.includes('\ufffd'));
    if (unreadable && !replaced.join('').includes(unitsOf('\ufffd', format))) {
      throw new Error(
        `a changed line holds \ufffd, which stands for bytes that are not ${format.encoding}. Type over it first`,
      );
    }
    const usual = endingAt(units, Math.max(0, replaced.length > 0 ? offset - 1 : offset));
    lines.forEach((each, index) => {
      const ending = /\r?\n$/.exec(replaced[index] ?? '')?.[0] ?? usual;
      pieces.push(unitsOf(each.replace('\n', ending), format));
    });
  }
  return Buffer.concat([before.subarray(0, format.bom), fromUnits(pieces.join(''), format)]);
}
