// From text to the terms that tool search compares.
import { stemmer } from 'stemmer';
import { ALIKE, IGNORED, SPELLED_OUT, VERBS } from './tool-vocabulary.ts';

export type Intent = Exclude<keyof typeof VERBS, 'search'>;

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const stemsOf = (text: string): string[] => wordsOf(text).map(stemmer);

const ignored = new Set(wordsOf(IGNORED));
const shortForms = new RegExp(`\\b(${Object.keys(SPELLED_OUT).join('|')})s?\\b`, 'g');
const groups = [...Object.values(VERBS), ...ALIKE].map(stemsOf);
const intents = new Map(
  Object.entries(VERBS).flatMap(([kind, verbs]) =>
    stemsOf(verbs).map((verb) => [verb, (kind === 'search' ? 'read' : kind) as Intent]),
  ),
);

/** `pullNumber` counts whole and in parts. A name such as GitHub stays whole. */
export function termsOf(text: string): string[] {
  const plain = wordsOf(text)
    .flatMap((word) =>
      /^\p{Ll}+\p{Lu}/u.test(word) ? [word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)] : word,
    )
    .join(' ')
    .toLowerCase()
    .replace(shortForms, (_, short: string) => SPELLED_OUT[short] ?? short)
    // The stemmer knows American spelling.
    .replace(/is(?=(e[ds]?|ing|ations?)\b)/g, 'iz')
    .replace(/(?<=\w{3})our/g, 'or');
  return wordsOf(plain)
    .filter((word) => !ignored.has(word))
    .map(stemmer);
}

export function alikeTerms(term: string): string[] {
  return groups.filter((group) => group.includes(term)).flat();
}

export const intentOf = (term: string): Intent | undefined => intents.get(term);

/** A question wants something read. An order begins with its verb. */
export function intentOfQuery(query: string): Intent | undefined {
  const asks = /^(what|which|who|where|when|why|how|is|are|does|did|has|my|all)\b/i.test(query);
  return asks ? 'read' : intentOf(termsOf(query)[0] ?? '');
}
