import fuzzysort from 'fuzzysort';
import type { FileMatch } from '#preload/files.ts';

const MOST_SHOWN = 50;
const MOST_SCORED = 3000;

/** Whether the word's characters come in this order, from `start` on. */
function spells(path: string, word: string, start: number): boolean {
  let at = start - 1;
  for (const character of word) if ((at = path.indexOf(character, at + 1)) === -1) return false;
  return true;
}

/** Scoring 200,000 paths takes seconds, so a rough order first picks those that are worth it. */
function shortlist(paths: string[], words: string[]): string[] {
  const byCost: string[][] = [];
  for (const path of paths) {
    const lower = path.toLowerCase();
    if (!words.every((word) => spells(lower, word, 0))) continue;
    const name = lower.lastIndexOf('/') + 1;
    const distance = (word: string): number =>
      lower.includes(word, name) ? 0 : lower.includes(word) ? 1 : spells(lower, word, name) ? 2 : 3;
    const cost = words.reduce((sum, word) => sum + distance(word) * 256, Math.min(path.length, 255));
    (byCost[cost] ??= []).push(path);
  }
  return byCost.flat().slice(0, MOST_SCORED);
}

/** The best matches first. With no query, the shortest paths. */
export function rankPaths(paths: string[], query: string): FileMatch[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const candidates = shortlist(paths, words);
  if (words.length === 0) return candidates.slice(0, MOST_SHOWN).map((path) => ({ path, indexes: [] }));
  const matches = fuzzysort
    .go(query, candidates, { limit: MOST_SHOWN, threshold: 0 })
    .map(({ target, indexes }) => ({ path: target, indexes: [...indexes] }));
  // It would otherwise remember every path that it has ever scored.
  fuzzysort.cleanup();
  return matches;
}
