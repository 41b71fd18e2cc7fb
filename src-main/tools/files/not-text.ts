import { constants, readSync } from 'node:fs';
import { size } from '#main/common/words.ts';
import type { Result } from '#main/gate/tool.ts';
// What read_file does with images and documents.
import { readAll } from '#main/workspace/descriptors.ts';
import type { Location } from '#main/workspace/locate.ts';
import { expectType, withOpen } from '#main/workspace/open.ts';
import { SIGNATURE_BYTES, signatureOf, type Signature } from './signatures.ts';

/** 5 MB as base64, which is the most that Anthropic takes. */
const MAX_IMAGE_BYTES = 3.75 * 2 ** 20;

const DOCUMENTS: Partial<Record<Signature, string>> = {
  pdf: 'It is a PDF: use read_document.',
  zip: 'It is a ZIP archive: if it is a Word or Excel file, use read_document.',
  compound: 'It is an Office file: try read_document.',
};

/** Gives an image, throws for a document, and leaves any other file to be read as text. */
export async function readIfNotText(file: Location): Promise<Result | undefined> {
  await expectType(file, 'file');
  return withOpen(file.path, constants.O_RDONLY, async (fd, stats) => {
    const buffer = Buffer.alloc(SIGNATURE_BYTES);
    readSync(fd, buffer, 0, SIGNATURE_BYTES, 0);
    const signature = signatureOf(buffer);
    if (!signature) return undefined;
    const advice = DOCUMENTS[signature];
    if (advice) throw new Error(`${file.shown} is a binary file of ${size(stats.size)}, not text. ${advice}`);

    const outcome = `${signature.toUpperCase()} image of ${size(stats.size)}`;
    if (stats.size > MAX_IMAGE_BYTES)
      throw new Error(
        `${file.shown} is a ${outcome}; the limit is 3.75 MB. Make a smaller copy, and read that.`,
      );
    const image = {
      mediaType: `image/${signature}`,
      data: (await readAll(fd, stats.size)).toString('base64'),
    };
    return { output: `${file.shown} is a ${outcome}.`, images: [image], outcome };
  });
}
