// What write_file and edit_file share: work out the new bytes, show them, and write exactly those.
import { messageOf } from '#main/common/errors.ts';
import type { Plan, Prepared, Result } from '#main/gate/tool.ts';
import type { Location } from '#main/workspace/locate.ts';
import { readWhole, type FileContent } from '#main/workspace/open.ts';
import type { TextChange } from '#main/workspace/text-change.ts';
import { changeText, diffFile } from '#main/workspace/text.ts';
import { writeWhole } from '#main/workspace/write.ts';
import type { FileDiff } from '#preload/calls.ts';

const MAX_BYTES = 32 * 2 ** 20;

interface Planned extends Plan {
  file: Location;
  change: TextChange;
}

interface Revision extends Prepared {
  before: FileContent | undefined;
  after: Buffer;
  diff: FileDiff;
}

export async function prepareRevision(
  { file, change }: Planned,
  { signal }: { signal: AbortSignal },
): Promise<Revision> {
  const isNew = file.type === 'missing' && change.kind !== 'replace';
  const before = isNew ? undefined : await readWhole(file, MAX_BYTES);
  const after = await changeText(before?.bytes, change, signal).catch((error: unknown) => {
    throw new Error(`${file.shown} was not changed: ${messageOf(error)}.`, { cause: error });
  });
  const diff = await diffFile({ path: file.shown, before: before?.bytes, after }, signal);
  return { before, after, diff, basis: before?.bytes, preview: { kind: 'diff', files: [diff] } };
}

export async function writeRevision({ file, before, after, diff }: Planned & Revision): Promise<Result> {
  if (before?.bytes.equals(after))
    return { output: `${file.shown} already has that content.`, outcome: 'no change' };
  await writeWhole(file.path, after, before);
  const outcome = `+${diff.added} −${diff.removed}`;
  return {
    output: `${before ? 'Changed' : 'Created'} ${file.shown} (+${diff.added} -${diff.removed} lines).`,
    outcome,
  };
}
