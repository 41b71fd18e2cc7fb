// How a user's file stores its text, so that a change can store its own the same way.
import { isUtf8 } from 'node:buffer';
import { utf16be, utf16le, utf8, windows1252 } from 'iconv-lite/codecs';

const CODECS = { 'utf-8': utf8, 'utf-16le': utf16le, 'utf-16be': utf16be, 'windows-1252': windows1252 };

export interface TextFormat {
  encoding: keyof typeof CODECS;
  /** The length of the byte order mark; 0 without one. */
  bom: number;
}

export const PLAIN: TextFormat = { encoding: 'utf-8', bom: 0 };

/** Undefined for a binary file. `bytes` may be just the file's beginning. */
export function formatOf(bytes: Buffer): TextFormat | undefined {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return { encoding: 'utf-8', bom: 3 };
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return { encoding: 'utf-16le', bom: 2 };
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return { encoding: 'utf-16be', bom: 2 };
  if (bytes.subarray(0, 8000).includes(0)) return undefined;
  // Stray bytes among real UTF-8 characters do not make a file a legacy one.
  if (isUtf8(bytes) || /[\x80-\ufffc]/.test(bytes.toString())) return PLAIN;
  return { encoding: 'windows-1252', bom: 0 };
}

/** The text without its byte order mark. */
export function decode(bytes: Buffer, format: TextFormat): string {
  return CODECS[format.encoding].decode(bytes);
}

/** Decodes a file piece by piece. */
export function decoderFor(format: TextFormat): { write(bytes: Buffer): string; end(): string | undefined } {
  return CODECS[format.encoding].getDecoder();
}

/** Undefined if the encoding lacks one of the characters. */
export function encode(text: string, { encoding }: TextFormat): Buffer | undefined {
  const bytes = Buffer.from(CODECS[encoding].encode(text));
  return encoding !== 'windows-1252' || windows1252.decode(bytes) === text ? bytes : undefined;
}

/** Bytes as a string of the encoding's code units. Unlike decoding, this loses nothing, even of invalid text. */
export function toUnits(bytes: Buffer, { encoding }: TextFormat): string {
  if (encoding === 'utf-16be')
    return Buffer.from(bytes.subarray(0, bytes.length & ~1))
      .swap16()
      .toString('utf16le');
  return bytes.toString(encoding === 'utf-16le' ? 'utf16le' : 'latin1');
}

export function fromUnits(units: string, { encoding }: TextFormat): Buffer {
  if (encoding === 'utf-16be') return Buffer.from(units, 'utf16le').swap16();
  return Buffer.from(units, encoding === 'utf-16le' ? 'utf16le' : 'latin1');
}
