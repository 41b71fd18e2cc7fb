// The fonts that go into a PDF, and which text they can set.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { create, type Font } from 'fontkit';
import type { Span } from './markdown.ts';

const { resolve } = createRequire(import.meta.url);

type Face = 'normal' | 'bold' | 'italics' | 'bolditalics';

function family(name: string): Record<Face, string> {
  const file = (suffix: string): string => resolve(`dejavu-fonts-ttf/ttf/${name}${suffix}.ttf`);
  return {
    normal: file(''),
    bold: file('-Bold'),
    italics: file('-Oblique'),
    bolditalics: file('-BoldOblique'),
  };
}

export const FONTS = { text: family('DejaVuSansCondensed'), code: family('DejaVuSansMono') };

/** The fonts have these letters, but the layout would put the words in the wrong order. */
const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}\p{Script=Nko}]/u;

const opened = new Map<string, Font>();

/** Throws rather than let a character come out as an empty box. */
export function expectSettable({ text, bold, italics, code }: Span): void {
  const face = bold ? (italics ? 'bolditalics' : 'bold') : italics ? 'italics' : 'normal';
  const path = FONTS[code ? 'code' : 'text'][face];
  for (const [character] of text.matchAll(/[^\s -~]/gu)) {
    const font = opened.get(path) ?? (create(readFileSync(path)) as Font);
    opened.set(path, font);
    const point = character.codePointAt(0) ?? 0;
    if (font.hasGlyphForCodePoint(point) && !RIGHT_TO_LEFT.test(character)) continue;
    throw new Error(
      `A PDF cannot show "${character}" (U+${point.toString(16).toUpperCase().padStart(4, '0')}). ` +
        'It takes Latin, Greek and Cyrillic text and common symbols, but few emoji. ' +
        'Leave such characters out, or make a .docx, which takes any language.',
    );
  }
}
