// Changing and comparing text: at once where that is quick, and otherwise off the main thread.
import { offloadTo } from '#main/common/offload.ts';
import type { FileDiff } from '#preload/calls.ts';
import { computeDiff, type FileVersions } from './diff.ts';
import { applyChange, type TextChange } from './text-change.ts';
import workerPath from './text.worker.ts?modulePath';

const QUICK_BYTES = 256 * 1024;
const QUICK_MS = 10;

const offload = offloadTo<typeof import('./text.worker.ts')>(workerPath);

const isSmall = (bytes: Buffer | undefined): boolean => (bytes?.length ?? 0) < QUICK_BYTES;

export async function changeText(
  before: Buffer | undefined,
  change: TextChange,
  signal: AbortSignal,
): Promise<Buffer> {
  if (isSmall(before)) return applyChange(before, change);
  const after = await offload('apply', { before, change }, signal);
  return Buffer.from(after.buffer, after.byteOffset, after.length);
}

export async function diffFile(versions: FileVersions, signal?: AbortSignal): Promise<FileDiff> {
  const quick =
    isSmall(versions.before) && isSmall(versions.after) ? computeDiff(versions, QUICK_MS) : undefined;
  return quick?.minimal ? quick.diff : offload('diff', versions, signal);
}
