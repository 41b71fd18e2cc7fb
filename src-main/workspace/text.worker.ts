import type { FileDiff } from '#preload/calls.ts';
import { computeDiff } from './diff.ts';
import { applyChange, type TextChange } from './text-change.ts';

const DIFF_TIMEOUT_MS = 2000;

/** A Buffer crosses between threads as a plain Uint8Array. */
const asBuffer = (bytes: Uint8Array | undefined): Buffer | undefined =>
  bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export function apply({
  before,
  change,
}: {
  before: Uint8Array | undefined;
  change: TextChange;
}): Uint8Array {
  return applyChange(asBuffer(before), change);
}

export function diff({
  path,
  before,
  after,
}: {
  path: string;
  before?: Uint8Array;
  after?: Uint8Array;
}): FileDiff {
  return computeDiff({ path, before: asBuffer(before), after: asBuffer(after) }, DIFF_TIMEOUT_MS).diff;
}
