import { expect, test } from 'vitest';
import { startTrusting } from '#tests/support/core.ts';

const read = (content: Buffer) => startTrusting({ 'a.txt': content }).call('read_file', { path: 'a.txt' });
const bytes = (start: string, length = 200) => Buffer.from(start.padEnd(length, '\0'), 'latin1');

test.each([
  ['image/png', '\x89PNG\r\n\x1a\n'],
  ['image/jpeg', '\xff\xd8\xff\xe0'],
  ['image/gif', 'GIF89a'],
  ['image/webp', 'RIFF\n\0\0\0WEBP'],
])('read_file knows %s by its content', async (mediaType, start) => {
  const { images, output } = await read(bytes(start));
  expect(images).toEqual([{ mediaType, data: bytes(start).toString('base64') }]);
  expect(output).toMatch(/^a.txt is a \w+ image of 200 bytes.$/);
});

test.each([
  ['a large image', bytes('GIF89a', 2 ** 22), 'the limit is 3.75 MB'],
  ['a PDF with no binary byte', Buffer.from('%PDF-1.4\n'), 'use read_document'],
  ['a Word file', bytes('PK\x03\x04'), 'use read_document'],
])('read_file explains %s', async (_, content, message) => {
  expect(await read(content)).toMatchObject({ status: 'error', output: expect.stringContaining(message) });
});

test('text that only mentions a signature is text', async () => {
  expect((await read(Buffer.from('GIF89a is a format.'))).output).toBe('GIF89a is a format.');
});
