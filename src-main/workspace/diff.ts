import { diffArrays } from 'diff';
import { count, size } from '#main/common/words.ts';
import type { DiffHunk, FileDiff } from '#preload/calls.ts';
import { decode, formatOf } from './encoding.ts';

const CONTEXT = 3;
const MAX_SHOWN_LINES = 50_000;
const MAX_SHOWN_CHARS = 4_000_000;

export interface FileVersions {
  path: string;
  /** Undefined where the file does not exist. */
  before: Buffer | undefined;
  after: Buffer | undefined;
}

interface Run {
  sign: ' ' | '+' | '-';
  lines: string[];
}

/** Each with its ending. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Undefined for a binary file. */
function linesOf(bytes: Buffer | undefined): string[] | undefined {
  if (!bytes) return [];
  const format = formatOf(bytes);
  return format && splitLines(decode(bytes, format));
}

export function compare(
  before: string[],
  after: string[],
  timeout: number,
): { runs: Run[]; minimal: boolean } {
  // Most edits touch a small middle, and comparing is the costly part.
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head += 1;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);

  const oneSided = removed.length === 0 || added.length === 0;
  const middle = (oneSided ? undefined : diffArrays(removed, added, { timeout }))?.map((change): Run => ({
    sign: change.added ? '+' : change.removed ? '-' : ' ',
    lines: change.value,
  }));
  const wholesale: Run[] = [
    { sign: '-', lines: removed },
    { sign: '+', lines: added },
  ];
  const runs: Run[] = [
    { sign: ' ', lines: before.slice(0, head) },
    ...(middle ?? wholesale),
    { sign: ' ', lines: before.slice(before.length - tail) },
  ];
  return { runs: runs.filter((run) => run.lines.length > 0), minimal: oneSided || middle !== undefined };
}

function toHunks(runs: Run[]): { hunks: DiffHunk[]; omitted: number } {
  const hunks: DiffHunk[] = [];
  const room = { lines: MAX_SHOWN_LINES, chars: MAX_SHOWN_CHARS };
  let [oldLine, newLine, omitted] = [1, 1, 0];
  let hunk: DiffHunk | undefined;

  runs.forEach(({ sign, lines }, position) => {
    const leading = position === 0 ? 0 : CONTEXT;
    const trailing = position === runs.length - 1 ? 0 : CONTEXT;
    lines.forEach((line, index) => {
      const wanted = sign !== ' ' || index < leading || index >= lines.length - trailing;
      // What is being written matters more than what it replaces, so it is never crowded out.
      const share = sign === '+' ? 0 : 0.5;
      const fits = room.lines > MAX_SHOWN_LINES * share && room.chars - line.length > MAX_SHOWN_CHARS * share;
      if (wanted && fits) {
        if (!hunk) hunks.push((hunk = { oldStart: oldLine, newStart: newLine, lines: [] }));
        hunk.lines.push(sign + line.replace(/\r?\n$/, ''));
        if (sign !== ' ' && !line.endsWith('\n')) hunk.lines.push('\\ No newline at end of file');
        room.lines -= 1;
        room.chars -= line.length;
      } else {
        hunk = undefined;
        if (sign !== ' ') omitted += 1;
      }
      if (sign !== '+') oldLine += 1;
      if (sign !== '-') newLine += 1;
    });
  });
  return { hunks, omitted };
}

/** Past `timeout` milliseconds the diff is still true, but not `minimal`: it replaces the changed part whole. */
export function computeDiff(
  { path, before, after }: FileVersions,
  timeout: number,
): { diff: FileDiff; minimal: boolean } {
  const change = !before ? 'create' : after ? 'modify' : 'delete';
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const { runs, minimal } = compare(oldLines ?? [], newLines ?? [], timeout);
  const { hunks, omitted } = toHunks(runs);
  const total = (sign: Run['sign']): number =>
    runs.reduce((sum, run) => sum + (run.sign === sign ? run.lines.length : 0), 0);
  const usesCrlf = (lines: string[] | undefined): boolean | undefined => lines?.[0]?.endsWith('\r\n');
  const endingsChange = oldLines?.[1] && newLines?.[1] && usesCrlf(oldLines) !== usesCrlf(newLines);

  const remarks = [
    !oldLines && before && `was a binary file of ${size(before.length)}`,
    !newLines && after && `is a binary file of ${size(after.length)}`,
    endingsChange && `line endings become ${usesCrlf(newLines) ? 'CRLF' : 'LF'}`,
    omitted > 0 && `${count(omitted, 'more changed line')} not shown`,
    change === 'create' && after?.length === 0 && 'empty file',
  ];
  const remark = remarks.filter(Boolean).join('; ') || undefined;
  return { diff: { path, change, added: total('+'), removed: total('-'), hunks, remark }, minimal };
}
