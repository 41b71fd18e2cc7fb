import type { Limits } from '#main/gate/limits.ts';

/** Splits text into lines, breaking a long paragraph between words so that the line limit cuts nothing off. */
export function proseLines(text: string, { lineChars }: Limits): string[] {
  const piece = new RegExp(`.{1,${lineChars - 1}}(?: |$)|.{1,${lineChars / 2}}`, 'gsu');
  return text.split('\n').flatMap((line) => (line.length <= lineChars ? line : (line.match(piece) ?? [])));
}
