import { Doubt } from './syntax.ts';

const LETTERS: Record<string, string> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  E: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
  "'": "'",
  '"': '"',
  '?': '?',
};

const ESCAPE = /\\(?:([0-7]{1,3})|(x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8})|([^]))/g;

/** The text that `$'…'` stands for. */
export function decodeEscapes(text: string): string {
  const decoded = text.replace(ESCAPE, (whole, octal?: string, hex?: string, letter: string = '') => {
    if (letter === 'c' || letter === 'x') throw new Doubt(`it has the escape \\${letter}`);
    if (letter) return LETTERS[letter] ?? whole;
    const code = octal ? parseInt(octal, 8) % 256 : parseInt(hex?.slice(1) ?? '', 16);
    if (code > 0x10ffff) throw new Doubt(`it has the escape ${whole}`);
    return String.fromCodePoint(code);
  });
  // Bash cuts the string short at a zero.
  return decoded.split('\0', 1).join('');
}
