// Word and Excel files are ZIP archives, and their parsers unpack whatever they are given.
import { zipSync } from 'fflate';
import yauzl from 'yauzl';
import { count, size } from '#main/common/words.ts';
import { Unreadable } from './request.ts';

const MAX_UNPACKED_BYTES = 150 * 2 ** 20;
const MAX_ENTRIES = 10_000;
/** Pictures and embedded files hold no text, so they stay packed and count for nothing. */
const WANTED = /\.(xml|rels)$|^mimetype$|^xl\/(worksheets\/)?[^/]+\.bin$/i;

/** Unpacks the parts that hold text, within limits, and stores them uncompressed in a new archive. */
export async function checkArchive(
  bytes: Buffer,
): Promise<{ checked: Buffer; parts: Record<string, Buffer> }> {
  const zip = await yauzl.fromBufferPromise(bytes, { validateEntrySizes: true });
  if (zip.entryCount > MAX_ENTRIES)
    throw new Unreadable(`has ${count(zip.entryCount, 'part')}; the limit is ${count(MAX_ENTRIES, 'part')}.`);
  const entries = (await Array.fromAsync(zip.eachEntry())).filter(({ fileName }) => WANTED.test(fileName));
  const total = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  if (total > MAX_UNPACKED_BYTES) {
    const limit = size(MAX_UNPACKED_BYTES);
    throw new Unreadable(
      `unpacks to ${size(total)}; the limit is ${limit}. Split it, or save a sheet as CSV.`,
    );
  }

  const parts: Record<string, Buffer> = {};
  for (const entry of entries) {
    // The stream fails as soon as it passes the size that the entry declared.
    parts[entry.fileName] = Buffer.concat(await (await zip.openReadStreamPromise(entry)).toArray());
  }
  const stored = zipSync(parts, { level: 0 });
  return { checked: Buffer.from(stored.buffer, stored.byteOffset, stored.length), parts };
}
