import pdfmake, { type Content } from 'pdfmake';
import { count } from '#main/common/words.ts';
import type { Created } from './create.ts';
import { columnShares, HEADING_POINTS, LINE, LINK, QUIET, SHADE } from './look.ts';
import type { Block, Span } from './markdown.ts';
import { expectSettable, FONTS } from './pdf-fonts.ts';

/** Lengths are in points. The page is A4. */
const MARGIN = 60;
const TEXT_WIDTH = 595 - 2 * MARGIN;
const INDENT = 22;
const DEEPEST_INDENT = 9;
const CELL_PADDING = 4;
const MAX_COLUMNS = 16;

const GRID = {
  hLineWidth: () => 0.5,
  vLineWidth: () => 0.5,
  hLineColor: LINE,
  vLineColor: LINE,
  fillColor: (row: number) => (row === 0 ? SHADE : null),
};

const FONT_FILES = Object.values(FONTS).flatMap((faces) => Object.values(faces));
pdfmake.setFonts(FONTS);
pdfmake.setUrlAccessPolicy(() => false);
pdfmake.setLocalAccessPolicy((path) => FONT_FILES.includes(path));

export async function render(blocks: Block[]): Promise<Omit<Created, 'text'>> {
  let pages = 0;
  const document = pdfmake.createPdf({
    pageSize: 'A4',
    pageMargins: MARGIN,
    info: { creator: 'Sluice' },
    defaultStyle: { font: 'text', fontSize: 10.5, lineHeight: 1.15 },
    content: blocks.map(toPdf),
    footer(page, total) {
      pages = total;
      return {
        text: total > 1 ? `${page} / ${total}` : '',
        alignment: 'center',
        color: QUIET,
        marginTop: 20,
      };
    },
  });
  const bytes = await document.getBuffer();
  return { bytes, kind: `PDF of ${count(pages, 'page')}` };
}

function toPdf(block: Block): Content {
  const indent = INDENT * Math.min(block.depth + Number(block.quoted), DEEPEST_INDENT);
  const width = TEXT_WIDTH - indent;
  const place = { marginLeft: indent, marginBottom: 8, color: block.quoted ? QUIET : undefined };
  switch (block.kind) {
    case 'heading': {
      const text = block.spans.map((span) => toText({ ...span, bold: true }));
      return { ...place, text, fontSize: HEADING_POINTS[block.level - 1], marginTop: 10, marginBottom: 5 };
    }
    case 'paragraph': {
      const text = block.spans.map(toText);
      if (!block.marker) return { ...place, text };
      const { list, index } = block.marker;
      const label = list.start === undefined ? '•' : `${list.start + index}.`;
      const labelWidth = Math.max(INDENT, label.length * 7);
      const columns = [
        { text: label, width: labelWidth },
        { text, width: width + INDENT - labelWidth },
      ];
      return { ...place, marginLeft: indent - INDENT, marginBottom: 4, columns };
    }
    case 'code': {
      const stack = block.lines.map((line) => ({
        ...toText({ text: line || ' ', code: true }),
        preserveLeadingSpaces: true,
      }));
      const body = [[{ stack, fontSize: 9, fillColor: SHADE, margin: 6 }]];
      return { ...place, layout: 'noBorders', table: { widths: [width], body } };
    }
    case 'table': {
      const { rows, alignments } = block;
      if (alignments.length > MAX_COLUMNS)
        throw new Error(
          `A table of over ${MAX_COLUMNS} columns does not fit a page. Split it, or make an .xlsx.`,
        );
      const room = width - alignments.length * (2 * CELL_PADDING + 0.5);
      const widths = columnShares(rows).map((share) => share * room);
      const body = rows.map((cells) =>
        cells.map((spans, column) => ({ text: spans.map(toText), alignment: alignments[column] })),
      );
      const fontSize = alignments.length > 6 ? 7.5 : 9.5;
      return { ...place, fontSize, layout: GRID, table: { headerRows: 1, widths, body } };
    }
    default:
      return { ...place, canvas: [{ type: 'line', x1: 0, y1: 4, x2: width, y2: 4, lineColor: LINE }] };
  }
}

function toText(span: Span): Content {
  const { bold, italics, strike, code, link } = span;
  // A variation selector only asks for colour, which the fonts do not have.
  const text = span.text.normalize().replace(/[\ufe0e\ufe0f]/g, '');
  expectSettable({ ...span, text });
  return {
    text,
    bold,
    italics,
    ...(code && { font: 'code' }),
    ...(link && { link, color: LINK, decoration: 'underline' }),
    ...(strike && { decoration: 'lineThrough' }),
  };
}
