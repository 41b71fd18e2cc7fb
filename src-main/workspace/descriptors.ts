// Reading and writing an open file. A small piece is done at once, which costs less than a trip to another thread.
import { read, readFile, readFileSync, readSync, write, writeSync } from 'node:fs';
import { promisify } from 'node:util';

const SMALL_BYTES = 128 * 1024;

/** From the file's current position. Returns how many bytes came. */
export async function readInto(fd: number, buffer: Buffer): Promise<number> {
  if (buffer.length <= SMALL_BYTES) return readSync(fd, buffer, 0, buffer.length, null);
  return (await promisify(read)(fd, buffer, 0, buffer.length, null)).bytesRead;
}

export async function readAll(fd: number, size: number): Promise<Buffer> {
  return size <= SMALL_BYTES ? readFileSync(fd) : promisify(readFile)(fd);
}

/** From the file's beginning. */
export async function writeAll(fd: number, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length;) {
    const rest = bytes.length - done;
    done +=
      rest <= SMALL_BYTES
        ? writeSync(fd, bytes, done, rest, done)
        : (await promisify(write)(fd, bytes, done, rest, done)).bytesWritten;
  }
}
