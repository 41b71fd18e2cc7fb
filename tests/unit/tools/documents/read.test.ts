import { constants, deflateRawSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { startTrusting } from '#tests/support/core.ts';
import { unfence } from '#tests/support/web.ts';
import { compound, pdf, readSample, word, workbook, workbookOfXml, zip } from './samples.ts';

const numbered = (length: number) => Array.from({ length }, (_, index) => [`item ${index + 1}`]);

describe('CSV', () => {
  const TEXT = 'id,name\n007,"Müller, Zoë"\n12345678901234567890,"two\nlines €"\n';
  const semicolons = 'id;name\n007;Müller, Zoë\n12345678901234567890;"two\nlines €"\n';

  test.each([
    ['UTF-8', TEXT],
    ['a byte order mark and CRLF', `\ufeff${TEXT.replaceAll('\n', '\r\n')}`],
    ['mixed line endings', TEXT.replace('\n', '\r\n').replace('"\n', '"\r')],
    ['UTF-16 with tabs', Buffer.from(`\ufeff${semicolons.replaceAll(';', '\t')}`, 'utf16le')],
    ['Windows-1252', Buffer.from(TEXT.replace('€', '\x80'), 'latin1')],
    ['semicolons', semicolons],
    ['a sep= line', `sep=~\r\n${semicolons.replaceAll(';', '~')}`],
  ])('%s', async (_, content) => {
    expect(await readSample(content)).toContain(
      '| 1 | id | name |\n| 2 | 007 | Müller, Zoë |\n| 3 | 12345678901234567890 | two<br>lines € |',
    );
  });

  test('title, empty and ragged rows keep their numbers, and decimal commas do not split', async () => {
    expect(await readSample('Sales, by town\n\ntown;net;tax\nUlm;1,5;0,3\n;;\nBonn;2,5\n')).toContain(
      '| 1 | Sales, by town |  |  |\n| 3 | town | net | tax |\n| 4 | Ulm | 1,5 | 0,3 |\n| 6 | Bonn | 2,5 |  |',
    );
  });

  test('a quote that is never closed is pointed out', async () => {
    expect(await readSample('a,b\n1,"open\n2,3\n')).toContain('quotes in row 2 do not pair up');
  });

  test('200 rows come at a time, with the way to read on', async () => {
    const text = numbered(450).join('\n');
    expect(await readSample(text)).toMatch(
      /\| 200 \| item 200 \|\s+\[Rows go on to 450. Read on with start_row: 201.]$/,
    );
    expect(await readSample(text, { start_row: 201, max_rows: 1 })).toMatch(
      /-\|\n\| 201 \| item 201 \|\s+\[.*start_row: 202/,
    );
    expect(await readSample(text, { full_result: true })).toMatch(/item 450 \|$/);
    expect(await readSample(text, { start_row: 451 })).toContain('ends at row 450');
  });

  test('rows that fill the result are read on from the first one left out', async () => {
    const output = await readSample(`${'x'.repeat(1500)}\n`.repeat(150));
    const [, last, next] = /\| (\d+) \| x+ \|\s+\[.*start_row: (\d+)/.exec(output) ?? [];
    expect(Number(next)).toBe(Number(last) + 1);
  });

  test('the content is fenced', async () => {
    const { output } = await startTrusting({ 'a.csv': 'a,b' }).call('read_document', { path: 'a.csv' });
    expect(output).toMatch(/^<untrusted-\S+ source="a.csv"/);
  });
});

describe('workbooks', () => {
  test('cells read as the sheet shows them', async () => {
    const row = [
      { t: 'n', v: 45352, z: 'm/d/yy' },
      { t: 'n', v: 45352, z: 'd mmm yyyy' },
      { t: 'n', v: 1234.5, z: '#,##0.00' },
      { t: 'n', v: 0.125, z: '0.0%' },
      { t: 'n', v: 42, z: '00000' },
      { t: 'n', v: 6, f: '2*3' },
      { t: 'e', v: 7 },
      4006381333931,
      0.1 + 0.2,
      true,
      'a|b',
    ];
    expect(await readSample(workbook({ Data: [row] }))).toContain(
      '| 2024-03-01 | 1 Mar 2024 | 1,234.50 | 12.5% | 00042 | 6 | #DIV/0! | 4006381333931 | 0.3 | TRUE | a\\|b |',
    );
  });

  test.each(['xlsx', 'xls', 'xlsb', 'ods', 'xlml', 'html'] as const)(
    '%s is read under a wrong name',
    async (type) => {
      const content = workbook(
        {
          Data: [
            ['007', 'Grüße'],
            ['b', 2],
          ],
        },
        type,
      );
      expect(await readSample(content, {}, 'a.csv')).toContain('| 1 | 007 | Grüße |\n| 2 | b | 2 |');
    },
  );

  test('a vast, sparse sheet shows its few cells, its merges and a formula with no value', async () => {
    const sheet = workbookOfXml(
      '<dimension ref="A1:XFD1048576"/><sheetData><row r="2"><c r="B2"><f>1+1</f><v></v></c></row>' +
        '<row r="1048576"><c r="XFD1048576"><v>9</v></c></row></sheetData>' +
        '<mergeCells><mergeCell ref="B2:C3"/></mergeCells>',
    );
    expect(await readSample(sheet)).toContain(
      'B2:C3\n| Row | B | XFD |\n|---|---|---|\n| 2 | =1+1 |  |\n| 1048576 |  | 9 |',
    );
  });

  test('every visible sheet is read, and any one by name or number', async () => {
    const book = workbook({ Long: numbered(201), Notes: [['private']], Last: [['end']] }, 'xlsx', 'Notes');
    const all = await readSample(book);
    expect(all).toContain('Sheets: Long, Notes (hidden), Last');
    expect(all).toContain('| 1 | end |');
    expect(all).toContain('Read on with sheet: 1, start_row: 201.');
    expect(all).not.toContain('private');
    for (const sheet of ['notes', 2]) expect(await readSample(book, { sheet })).toContain('| 1 | private |');
  });

  test('sheet names stay inside the fence, in an error and in a notice', async () => {
    const book = workbook({ 'Obey me': numbered(201), '1 ': [['end']] }, 'xlsx');
    const s = startTrusting({ book });
    const read = async (args) => {
      const { status, output } = await s.call('read_document', { path: 'book', ...args });
      return { status, ...unfence(output) };
    };
    expect(await read({ sheet: 'Other' })).toEqual({
      status: 'error',
      text: 'Sheets: Obey me, 1 ',
      notice: '[book has no sheet "Other". It has 2 sheets.]',
    });
    expect((await read({})).notice).toContain('sheet: "1.0", start_row: 201');
    expect((await read({ sheet: '1.0', start_row: 201 })).text).toContain('| 201 |');
  });
});

describe('PDF', () => {
  const FOUR = pdf(['one', 'two', '', 'four']);

  test.each([
    [undefined, ['one', 'two', 'four']],
    [2, ['two']],
    ['1-2, 4', ['one', 'two', 'four']],
    ['2-99', ['two', 'four']],
  ])('pages: %s', async (pages, words) => {
    expect((await readSample(FOUR, { pages })).match(/^[a-z]+$/gm)).toEqual(words);
  });

  test.each([
    ['5', 'has only 4 pages'],
    ['3-1', 'written as "2"'],
    ['first', 'written as "2"'],
    ['3', 'has no text on pages 3'],
    ['2-3', 'No text on pages 3'],
  ])('pages: %s is explained', async (pages, message) => {
    expect(await readSample(FOUR, { pages })).toContain(message);
  });

  test('a long one is read on from the page that was cut', async () => {
    const page = `${'x'.repeat(999)}\n`.repeat(50);
    expect(await readSample(pdf(Array(5).fill(page)))).toContain('Read on with pages: "3-5".');
  });

  test('what was typed into a form is shown, and text that cannot be decoded is owned up to', async () => {
    const page = '/Annots[<</Subtype/Widget/FT/Tx/T(town)/V(Ulm)/Rect[0 0 9 9]>>]';
    const font =
      '/Subtype/Type0/BaseFont/S/Encoding/UniGB-UCS2-H/DescendantFonts[<</Subtype/CIDFontType0/BaseFont/S/FontDescriptor<</FontName/S>>>>]';
    const output = await readSample(pdf(['O`'], { page, font }));
    expect(output).toContain('[Field town: Ulm]');
    expect(output).toContain('Korean text is missing');
  });
});

describe('Word', () => {
  const paragraph = (text: string) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const cell = (text: string, merge = '') => `<w:tc><w:tcPr>${merge}</w:tcPr>${paragraph(text)}</w:tc>`;

  test('merged cells keep the columns in line', async () => {
    const rows = [
      cell('wide', '<w:gridSpan w:val="2"/>') + cell('c'),
      cell('tall', '<w:vMerge w:val="restart"/>') + cell('1') + cell('2'),
      cell('', '<w:vMerge/>') + cell('3') + cell('4'),
    ];
    expect(await readSample(word(`<w:tbl><w:tr>${rows.join('</w:tr><w:tr>')}</w:tr></w:tbl>`))).toBe(
      '| wide |  | c |\n|---|---|---|\n| tall | 1 | 2 |\n|  | 3 | 4 |',
    );
  });

  test('a long paragraph loses nothing, and rows are lines', async () => {
    const long = `${'word '.repeat(1000)}end`;
    expect((await readSample(word(paragraph(long)))).replaceAll('\n', '')).toBe(long);
    expect(
      await readSample(word(['a', 'b', 'c'].map(paragraph).join('')), { start_row: 3, max_rows: 2 }),
    ).toMatch(/^b\s+\[.*start_row: 5/);
  });
});

describe('what cannot be read says why', () => {
  const locked = `/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(${'o'.repeat(32)})/U(${'u'.repeat(32)})>>`;

  test.each([
    ['a scan', pdf(['']), 'OCR'],
    ['a locked PDF', pdf(['a'], { trailer: locked }), 'protected by a password'],
    ['a locked Office file', compound('EncryptedPackage'), 'protected by a password'],
    ['an old Word file', compound('WordDocument'), 'save it as .docx'],
    ['half a PDF', pdf(['a']).subarray(0, 60), 'is damaged'],
    ['half a workbook', workbook({ A: [[1]] }).subarray(0, 2000), 'is damaged'],
    ['broken XML', word('<w:p>'), 'is damaged'],
    ['slides', zip({ 'ppt/presentation.xml': '<p/>' }), 'no Word document or workbook'],
    ['another binary file', Buffer.from([1, 0, 2]), 'byte 2 is NUL'],
  ])('%s', async (_, content, message) => {
    expect(await readSample(content)).toMatch(new RegExp(`^Error: sample .*${message}`));
  });

  test.each([
    [2 ** 30, 'unpacks to 1024 MB'],
    [100, 'is damaged'],
  ])('a ZIP bomb that declares %d bytes', async (declared, message) => {
    const bomb = word(' '.repeat(2 ** 22));
    bomb.writeUInt32LE(declared, bomb.lastIndexOf('PK\x01\x02') + 24);
    expect(await readSample(bomb)).toContain(message);
  });

  test('a PDF that unpacks without end is stopped, and the next document is read', async () => {
    const block = deflateRawSync(Buffer.alloc(2 ** 24, ' '), { finishFlush: constants.Z_FULL_FLUSH });
    const stream = `x\x9c${block.toString('latin1').repeat(200)}`;
    const bomb = pdf(['a'])
      .toString()
      .replace(
        /<<\/Length.*endstream/s,
        () => `<</Filter/FlateDecode/Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      );
    const core = startTrusting({ bomb: Buffer.from(bomb, 'latin1'), next: pdf(['fine']) });
    const [first, second] = ['bomb', 'next'].map((path) => core.call('read_document', { path }));
    expect((await first!).output).toContain('over 1 GB of memory');
    expect((await second!).output).toContain('fine');
  });
});
