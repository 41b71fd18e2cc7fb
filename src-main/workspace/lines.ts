import { constants } from 'node:fs';
import { size } from '#main/common/words.ts';
import { readInto } from './descriptors.ts';
import { decoderFor, formatOf } from './encoding.ts';
import type { Location } from './locate.ts';
import { expectType, withOpen } from './open.ts';

const CHUNK_BYTES = 2 ** 20;

export interface LineOptions {
  /** A longer line may arrive cut short, though never to this length or less. */
  maxLength: number;
  signal: AbortSignal;
}

/**
 * Gives `visit` each line of a text file, without its LF or CRLF, until it returns false. Memory does
 * not grow with the file.
 */
export async function readLines(
  file: Location,
  { maxLength, signal }: LineOptions,
  visit: (line: string, ended: boolean) => boolean,
): Promise<void> {
  await expectType(file, 'file');
  await withOpen(file.path, constants.O_RDONLY, async (fd, stats) => {
    // One byte more than the file holds, so that a small one takes a single read.
    const buffer = Buffer.allocUnsafe(Math.min(Math.max(stats.size + 1, 4096), CHUNK_BYTES));
    let decoder: ReturnType<typeof decoderFor> | undefined;
    let partial = '';
    const extend = (piece: string): string => (partial.length > maxLength ? partial : partial + piece);

    for (let position = 0, more = true; more;) {
      signal.throwIfAborted();
      const bytesRead = await readInto(fd, buffer);
      position += bytesRead;
      more = bytesRead > 0 && position !== stats.size;
      const chunk = buffer.subarray(0, bytesRead);
      if (!decoder) {
        // A character cut in two by the chunk's end is no sign of a legacy encoding.
        const format = formatOf(
          more ? chunk.subarray(0, chunk.findLastIndex((byte) => byte < 0x80) + 1) : chunk,
        );
        if (!format) throw new Error(`${file.shown} is a binary file of ${size(stats.size)}, not text.`);
        decoder = decoderFor(format);
      }
      const text = decoder.write(chunk) + (more ? '' : (decoder.end() ?? ''));
      let start = 0;
      for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', start)) {
        const line = extend(text.slice(start, end));
        if (!visit(line.endsWith('\r') ? line.slice(0, -1) : line, true)) return;
        [partial, start] = ['', end + 1];
      }
      partial = extend(text.slice(start));
    }
    if (partial) visit(partial, false);
  });
}
