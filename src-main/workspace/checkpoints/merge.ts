import { diffArrays } from 'diff';
import { splitLines } from '../diff.ts';

/** Changes closer than this many lines are taken to be about each other. */
const DISTANCE = 3;
const TIMEOUT_MS = 2000;

interface Edit {
  /** The lines of the base that it replaces. */
  from: number;
  to: number;
  lines: string[];
}

function editsBetween(base: string[], changed: string[]): Edit[] | undefined {
  const changes = diffArrays(base, changed, { timeout: TIMEOUT_MS });
  if (!changes) return undefined;
  const edits: Edit[] = [];
  let line = 0;
  for (const { added, removed, value } of changes) {
    if (added || removed)
      edits.push({ from: line, to: removed ? line + value.length : line, lines: added ? value : [] });
    if (!added) line += value.length;
  }
  return edits;
}

/** Both sides' changes to `base`, or undefined if they come near each other. Works on bytes, not text. */
export function merge(base: Buffer, one: Buffer, other: Buffer): Buffer | undefined {
  if ([base, one, other].some((bytes) => bytes.includes(0))) return undefined;
  const linesOf = (bytes: Buffer): string[] => splitLines(bytes.toString('latin1'));
  const lines = linesOf(base);
  const sides = [editsBetween(lines, linesOf(one)), editsBetween(lines, linesOf(other))];
  if (sides.includes(undefined)) return undefined;
  const edits = sides
    .flatMap((side = [], index) => side.map((edit) => ({ ...edit, side: index })))
    .sort((a, b) => a.from - b.from);

  const pieces: string[] = [];
  let last: { to: number; side: number } | undefined;
  for (const edit of edits) {
    if (last && last.side !== edit.side && edit.from < last.to + DISTANCE) return undefined;
    pieces.push(lines.slice(last?.to ?? 0, edit.from).join(''), edit.lines.join(''));
    last = edit;
  }
  return Buffer.from(pieces.join('') + lines.slice(last?.to ?? 0).join(''), 'latin1');
}
