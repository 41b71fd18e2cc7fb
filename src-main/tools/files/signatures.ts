// What a file is, by its first bytes.

/** `zip` holds today's Office files, and `compound` the older ones. The others are images. */
const SIGNATURES = {
  png: /^\x89PNG\r\n/,
  jpeg: /^\xff\xd8\xff/,
  // Its size follows, and no real one reads as text.
  gif: /^GIF8[79]a.{0,6}[^ -~]/s,
  webp: /^RIFF.{4}WEBP/s,
  pdf: /^(\xef\xbb\xbf)?\s*%PDF-\d/,
  // oxlint-disable-next-line no-control-regex
  zip: /^PK\x03\x04/,
  compound: /^\xd0\xcf.\xe0\xa1\xb1/s,
};

export type Signature = keyof typeof SIGNATURES;

export const SIGNATURE_BYTES = 64;

export function signatureOf(bytes: Buffer): Signature | undefined {
  const start = bytes.toString('latin1', 0, SIGNATURE_BYTES);
  return (Object.keys(SIGNATURES) as Signature[]).find((name) => SIGNATURES[name].test(start));
}
