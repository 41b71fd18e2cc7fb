import * as docx from 'docx';
import type { Created } from './create.ts';
import { columnShares, HEADING_POINTS, SHADE, LINE, LINK, QUIET } from './look.ts';
import { plainText, type Block, type Marker, type Span } from './markdown.ts';

/** Lengths are in twentieths of a point. The page is A4. */
const INDENT = 360;
const TEXT_WIDTH = 9026;
const DEEPEST_LEVEL = 8;
const MONOSPACE = 'Courier New';

const HEADINGS = ['Heading1', 'Heading2', 'Heading3', 'Heading4', 'Heading5', 'Heading6'] as const;
const THIN = { style: docx.BorderStyle.SINGLE, size: 4, color: LINE };
const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}]/u;

const STYLES: docx.IStylesOptions = {
  default: {
    document: { run: { font: 'Calibri', size: 22 } },
    ...Object.fromEntries(
      HEADING_POINTS.map((points, index) => [
        `heading${index + 1}`,
        {
          run: { bold: true, size: points * 2 },
          paragraph: { keepNext: true, outlineLevel: index, spacing: { before: 280, after: 120 } },
        },
      ]),
    ),
  },
};

type Numbering = docx.INumberingOptions['config'][number];

export async function render(blocks: Block[]): Promise<Omit<Created, 'text'>> {
  const lists = new Map<Marker['list'] | 'bullets', Numbering>();
  /** Each numbered list counts by itself. */
  function referenceTo({ list }: Marker): string {
    const key = list.start === undefined ? 'bullets' : list;
    const numbering = lists.get(key) ?? { reference: `list-${lists.size}`, levels: levelsOf(list) };
    lists.set(key, numbering);
    return numbering.reference;
  }
  const children = blocks.flatMap((block) => toWord(block, referenceTo));
  const numbering = { config: [...lists.values()] };
  const document = new docx.Document({
    creator: 'Sluice',
    lastModifiedBy: 'Sluice',
    styles: STYLES,
    numbering,
    sections: [{ children }],
  });
  return { bytes: await docx.Packer.toBuffer(document), kind: 'Word document' };
}

function levelsOf({ start }: Marker['list']): docx.ILevelsOptions[] {
  return Array.from({ length: DEEPEST_LEVEL + 1 }, (_, level) => ({
    level,
    start,
    format: start === undefined ? docx.LevelFormat.BULLET : docx.LevelFormat.DECIMAL,
    text: start === undefined ? '•' : `%${level + 1}.`,
    style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: INDENT } } },
  }));
}

function toWord(block: Block, referenceTo: (marker: Marker) => string): docx.FileChild | docx.FileChild[] {
  const indent = { left: INDENT * (block.depth + Number(block.quoted)) };
  switch (block.kind) {
    case 'heading':
      return paragraph(block.spans, { heading: HEADINGS[block.level - 1] });
    case 'paragraph': {
      const { spans, marker, depth, quoted } = block;
      const level = Math.min(depth - 1, DEEPEST_LEVEL);
      return paragraph(spans, {
        ...(marker ? { numbering: { reference: referenceTo(marker), level } } : { indent }),
        spacing: { after: marker ? 80 : 160 },
        border: quoted ? { left: { ...THIN, size: 12, space: 8, color: QUIET } } : undefined,
      });
    }
    case 'code':
      return new docx.Paragraph({
        indent,
        spacing: { after: 160 },
        shading: { fill: SHADE },
        children: runsOf({ text: block.lines.join('\n'), code: true }),
      });
    case 'table':
      // Word joins two tables that have no paragraph between them.
      return [table(block), new docx.Paragraph({})];
    default:
      return new docx.Paragraph({ border: { bottom: THIN }, spacing: { after: 160 } });
  }
}

function table({ rows, alignments }: Extract<Block, { kind: 'table' }>): docx.Table {
  const cell = (spans: Span[], row: number, column: number): docx.TableCell =>
    new docx.TableCell({
      shading: row === 0 ? { fill: SHADE } : undefined,
      children: [paragraph(spans, { alignment: alignments[column] })],
    });
  return new docx.Table({
    width: { size: TEXT_WIDTH, type: docx.WidthType.DXA },
    columnWidths: columnShares(rows).map((share) => Math.floor(share * TEXT_WIDTH)),
    margins: { top: 40, bottom: 40, left: 100, right: 100 },
    borders: {
      top: THIN,
      bottom: THIN,
      left: THIN,
      right: THIN,
      insideHorizontal: THIN,
      insideVertical: THIN,
    },
    rows: rows.map(
      (cells, row) =>
        new docx.TableRow({
          tableHeader: row === 0 || undefined,
          children: cells.map((spans, column) => cell(spans, row, column)),
        }),
    ),
  });
}

function paragraph(spans: Span[], options: docx.IParagraphOptions): docx.Paragraph {
  const children = spans.flatMap((span): docx.ParagraphChild[] =>
    span.link ? [new docx.ExternalHyperlink({ link: span.link, children: runsOf(span) })] : runsOf(span),
  );
  return new docx.Paragraph({ ...options, children, bidirectional: startsRightToLeft(plainText(spans)) });
}

function runsOf({ text, bold, italics, strike, code, link }: Span): docx.TextRun[] {
  const style = {
    bold,
    italics,
    strike,
    rightToLeft: startsRightToLeft(text),
    ...(code && { font: MONOSPACE, size: 19 }),
    ...(link && { color: LINK, underline: {} }),
  };
  return text
    .split('\n')
    .map((line, index) => new docx.TextRun({ ...style, text: line, break: Math.sign(index) }));
}

function startsRightToLeft(text: string): true | undefined {
  return RIGHT_TO_LEFT.test(/\p{L}/u.exec(text)?.[0] ?? '') || undefined;
}
