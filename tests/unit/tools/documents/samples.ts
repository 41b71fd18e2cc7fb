// Small documents, made on the spot.
import * as XLSX from '@e965/xlsx';
import { zipSync } from 'fflate';
import { startTrusting } from '#tests/support/core.ts';

/** Reads one file through the gate, and gives the text without its fence. */
export async function readSample(content: string | Buffer, args: object = {}, name = 'sample') {
  const { output } = await startTrusting({ [name]: content }).call('read_document', { path: name, ...args });
  return output.replace(/^<\/?untrusted-.*\n?/gm, '').trim();
}

export function zip(parts: Record<string, string | Buffer>) {
  const entries = Object.entries(parts).map(([name, content]) => [name, Buffer.from(content)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}

export function workbook(sheets: Record<string, unknown[][]>, bookType: XLSX.BookType = 'xlsx', hidden = '') {
  const book = XLSX.utils.book_new();
  for (const [name, rows] of Object.entries(sheets))
    XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet(rows), name);
  if (hidden) XLSX.utils.book_set_sheet_visibility(book, hidden, 1);
  return XLSX.write(book, { type: 'buffer', bookType }) as Buffer;
}

/** A workbook whose one sheet has exactly this XML. */
export function workbookOfXml(xml: string) {
  const parts = XLSX.CFB.read(workbook({ Data: [[1]] }), { type: 'buffer' });
  XLSX.CFB.find(parts, 'sheet1.xml').content = Buffer.from(`<worksheet>${xml}</worksheet>`);
  return Buffer.from(XLSX.CFB.write(parts, { type: 'buffer', fileType: 'zip' }));
}

export function compound(stream: string) {
  const container = XLSX.CFB.utils.cfb_new();
  XLSX.CFB.utils.cfb_add(container, stream, Buffer.from('content'));
  return Buffer.from(XLSX.CFB.write(container, { type: 'buffer' }));
}

export function word(body: string) {
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  return zip({
    'word/document.xml': `<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`,
  });
}

/** A page for each text. The other parts are in PDF's own syntax. */
export function pdf(
  texts: string[],
  { font = '/Subtype/Type1/BaseFont/Helvetica', page = '', trailer = '' } = {},
) {
  const kids = texts.map((_, index) => `${3 + 2 * index} 0 R`).join(' ');
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[${kids}]/Count ${texts.length}/MediaBox[0 0 9000 9000]>>`,
    ...texts.flatMap((text, index) => {
      const drawing = `BT /F 1 Tf 2 TL 9 8000 Td ${text.replace(/.+/g, "($&) '")} ET`;
      return [
        `<</Type/Page/Parent 2 0 R/Contents ${4 + 2 * index} 0 R/Resources<</Font<</F<</Type/Font${font}>>>>>>${page}>>`,
        `<</Length ${drawing.length}>>\nstream\n${drawing}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R${trailer}>>\n%%EOF`);
}
