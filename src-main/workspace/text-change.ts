// Applies a change to a file's bytes, leaving alone every byte that the change does not mean.
import { encode, formatOf, fromUnits, PLAIN, toUnits, type TextFormat } from './encoding.ts';

export type TextChange =
  | { kind: 'overwrite' | 'append'; text: string }
  | { kind: 'replace'; oldText: string; newText: string; all: boolean };

const MAX_GROWN_UNITS = 64 * 2 ** 20;

export const toLf = (text: string): string => text.replaceAll('\r\n', '\n');
const occurrences = (text: string, part: string): number => text.split(part).length - 1;

/** The ending of most of the lines; undefined if there are none. */
function usualEnding(units: string): string | undefined {
  const lines = occurrences(units, '\n');
  if (lines === 0) return undefined;
  return occurrences(units, '\r\n') * 2 > lines ? '\r\n' : '\n';
}

/** The ending of the line at `index`, or of the one before if that is the last and has none. */
export function endingAt(units: string, index: number): string {
  const next = units.indexOf('\n', index);
  return units[(next === -1 ? units.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

export function unitsOf(text: string, format: TextFormat): string {
  const bytes = encode(text, format);
  if (bytes) return toUnits(bytes, format);
  const character = Array.from(text).find((each) => !encode(each, format));
  throw new Error(
    `the file is in ${format.encoding}, which has no "${character}". Use other characters or an escape`,
  );
}

/** Where `sought` starts in `text`, for matches that do not overlap. */
function findAll(text: string, sought: string): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(sought); at !== -1; at = text.indexOf(sought, at + sought.length))
    starts.push(at);
  return starts;
}

/** Turns rising positions in `toLf(units)` into positions in `units`. */
function positionsIn(units: string): (position: number) => number {
  let dropped = 0;
  let next = units.indexOf('\r\n');
  return (position) => {
    while (next !== -1 && next < position + dropped) {
      dropped += 1;
      next = units.indexOf('\r\n', next + 2);
    }
    return position + dropped;
  };
}

function explainMiss(text: string, sought: string): string {
  const squeeze = (spaced: string): string => spaced.replace(/[ \t]+/g, '');
  return squeeze(sought).trim() !== '' && squeeze(text).includes(squeeze(sought))
    ? 'old_text matches only if spaces and tabs are ignored. Copy it exactly as the file has it'
    : 'old_text was not found. Read the file and copy the text exactly';
}

function replace(units: string, sought: string, replacement: string, all: boolean): string {
  const text = toLf(units);
  const starts = findAll(text, sought);
  const [first] = starts;
  if (first === undefined) throw new Error(explainMiss(text, sought));
  if (!all && text.includes(sought, first + 1)) {
    const times = Math.max(starts.length, 2);
    throw new Error(`old_text matches ${times} times. Add lines around it to pick one, or set replace_all`);
  }
  if (starts.length * replacement.length > MAX_GROWN_UNITS) throw new Error('the result would be over 64 MB');

  // What both texts share at either end stays as it is, with whatever line endings it has.
  const shorter = Math.min(sought.length, replacement.length);
  let head = 0;
  while (head < shorter && sought[head] === replacement[head]) head += 1;
  let tail = 0;
  while (tail < shorter - head && sought.at(-1 - tail) === replacement.at(-1 - tail)) tail += 1;
  const inserted = replacement.slice(head, replacement.length - tail);

  const original = positionsIn(units);
  const pieces: string[] = [];
  let copied = 0;
  for (const start of starts) {
    const from = original(start + head);
    const to = original(start + sought.length - tail);
    // Lines that the change keeps between its ends also keep their own endings.
    const endings = units.slice(from, to).match(/\r?\n/g) ?? [];
    let line = 0;
    const ending = (): string => endings[line++] ?? endings.at(-1) ?? endingAt(units, from);
    pieces.push(units.slice(copied, from), inserted.replaceAll('\n', ending));
    copied = to;
  }
  return pieces.join('') + units.slice(copied);
}

/** `before` is undefined for a new file. An error's message continues "Nothing was changed: ". */
export function applyChange(before: Buffer | undefined, change: TextChange): Buffer {
  const format = before ? formatOf(before) : PLAIN;
  if (!format && change.kind !== 'overwrite') throw new Error('it is a binary file');
  if (!before || !format) return Buffer.from(change.kind === 'replace' ? '' : change.text);

  const units = toUnits(before.subarray(format.bom), format);
  if (change.kind === 'replace') {
    const soughtBytes = encode(toLf(change.oldText), format);
    if (!soughtBytes) throw new Error(explainMiss('', change.oldText));
    const replacement = unitsOf(toLf(change.newText), format);
    const changed = replace(units, toUnits(soughtBytes, format), replacement, change.all);
    // A damaged UTF-16 file may end in half a unit.
    const rest = format.encoding.startsWith('utf-16') ? before.subarray(before.length & ~1) : Buffer.alloc(0);
    return Buffer.concat([before.subarray(0, format.bom), fromUnits(changed, format), rest]);
  }

  const text = format.bom > 0 ? change.text.replace(/^\ufeff/, '') : change.text;
  // Models write LF out of habit, but CRLF only on purpose.
  const styled = usualEnding(units) === '\r\n' ? toLf(text).replaceAll('\n', '\r\n') : text;
  const kept = change.kind === 'append' ? before : before.subarray(0, format.bom);
  return Buffer.concat([kept, fromUnits(unitsOf(styled, format), format)]);
}
