/** Controls, direction changes, characters with no width, and blanks that pass for a space. Not the tab. */
const HIDDEN = /([[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]--[\t ]])/v;

const NAMES: Record<string, string> = { '\n': 'LF', '\r': 'CR', '\0': 'NUL', '\x1b': 'ESC' };

export interface Piece {
  text: string;
  /** `text` is the name of a character that could not be seen. */
  hidden: boolean;
}

function nameOf(character: string): string {
  return NAMES[character] ?? `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}

export function revealHidden(text: string): Piece[] {
  return text
    .split(HIDDEN)
    .map((part, index) => (index % 2 ? { text: nameOf(part), hidden: true } : { text: part, hidden: false }))
    .filter((piece) => piece.text);
}
