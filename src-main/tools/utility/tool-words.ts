// From text to the terms that tool search compares.
import { stemmer } from 'stemmer';

const IGNORED = new Set(
  `a an the this that these those it its my me i we our you your s of to in on at by for from with as into onto
   and or is are be am was do does did has have can there some any which what how why when tool tools`.split(
    /\s+/,
  ),
);

/** Words that tools' authors and their callers use for one another. */
const ALIKE = [
  'create add new make generate insert',
  'get read fetch retrieve view show see list',
  'search find query lookup',
  'update edit modify change patch set',
  'delete remove drop',
  'run execute trigger start launch',
  'stop close terminate kill quit cancel',
  'send post',
  'folder directory',
  'repo repository',
  'db database',
  'image picture photo',
  'chart graph plot diagram',
  'web browser website site',
  'docs documentation',
  'issue bug ticket',
  'comment note reply',
  'user account member person',
  'field column property schema',
  'record row document',
  'undo revert reset rollback',
  'watch monitor track',
  'remember memory observation',
  'click tap press',
  'scroll swipe',
].map((group) => group.split(' ').map(stemmer));

const ABBREVIATIONS = new Map([
  ['pr', 'pull request'],
  ['prs', 'pull request'],
  ['mr', 'merge request'],
  ['mrs', 'merge request'],
  ['org', 'organization'],
  ['k8s', 'kubernetes'],
]);

/** `pullNumber` counts whole and in parts. A name such as GitHub stays whole. */
export function termsOf(text: string): string[] {
  return (text.match(/[\p{L}\p{N}]+/gu) ?? [])
    .flatMap((word) =>
      /^\p{Ll}+\p{Lu}/u.test(word) ? [word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)] : word,
    )
    .map((word) => word.toLowerCase())
    .flatMap((word) => ABBREVIATIONS.get(word)?.split(' ') ?? word)
    .filter((word) => !IGNORED.has(word))
    .map(stemmer);
}

export function alikeTerms(term: string): string[] {
  return ALIKE.filter((group) => group.includes(term)).flatMap((group) =>
    group.filter((other) => other !== term),
  );
}
