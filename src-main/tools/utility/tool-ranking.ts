// Orders tools by how well they answer a query. The weights come from tests/bench/tool-queries/tuning.tsv.
import { indexOf, type Entry, type Findable, type Index } from './tool-index.ts';
import { alikeTerms, intentOf, intentOfQuery, termsOf } from './tool-words.ts';

/** What a word of like meaning, and a longer word that starts the same, count for against the word itself. */
const ALIKE = 0.75;
const LONGER = 0.6;
/** For a tool whose server as a whole fits the query, whose name says no more than it, and whose verb agrees. */
const BONUS = { kind: 0.3, name: 0.5, intent: 0.5 };

const MAX_TERMS = 32;
const MAX_COMPOUND = 16;

function keepBest<Key>(scores: Map<Key, number>, key: Key, score: number): void {
  scores.set(key, Math.max(scores.get(key) ?? 0, score));
}

function addTo<Key>(totals: Map<Key, number>, scores: Map<Key, number>): void {
  for (const [key, score] of scores) totals.set(key, (totals.get(key) ?? 0) + score);
}

/** "flowchart" is in no description, but its halves are. */
function orHalves(term: string, index: Index): string[] {
  if (index.has(term) || term.length > MAX_COMPOUND) return [term];
  const splits = Array.from(term.slice(5), (_, at) => [term.slice(0, at + 3), term.slice(at + 3)]);
  return splits.find((halves) => halves.every((half) => index.has(half))) ?? [term];
}

/** The terms that may stand for this one, and what each counts for. */
function standIns(term: string, index: Index): Map<string, number> {
  const longer = term.length > 3 ? [...index.keys()].filter((other) => other.startsWith(term)) : [];
  return new Map([
    ...longer.map((other) => [other, LONGER] as const),
    ...alikeTerms(term).map((other) => [other, ALIKE] as const),
    [term, 1],
  ]);
}

/** A word counts once for a tool, by itself or by its best stand-in, and for more the rarer both it and its meaning are. */
function scoreWord(terms: Map<string, number>, index: Index, toolCount: number): Map<Entry, number> {
  const rarity = (holders: number): number => Math.log(1 + toolCount / (holders + 0.5));
  const withMeaning = new Set([...terms.keys()].flatMap((term) => [...(index.get(term)?.keys() ?? [])]));
  const scores = new Map<Entry, number>();
  for (const [term, likeness] of terms) {
    const holders = index.get(term) ?? new Map<Entry, number>();
    const worth = (likeness * (rarity(holders.size) + rarity(withMeaning.size))) / 2;
    for (const [entry, count] of holders) keepBest(scores, entry, (worth * count) / (count + 1));
  }
  return scores;
}

/** Best first, and only those that share a word, or a word of like meaning, with the query. */
export async function rank<Tool extends Findable>(query: string, tools: readonly Tool[]): Promise<Tool[]> {
  const index = await indexOf(tools);
  const terms = new Set(termsOf(query).flatMap((term) => orHalves(term, index)));
  const words = [...terms].slice(0, MAX_TERMS).map((term) => standIns(term, index));

  const byTool = new Map<Entry, number>();
  const byKind = new Map<string, number>();
  for (const word of words) {
    const scores = scoreWord(word, index, tools.length);
    const bestOfKind = new Map<string, number>();
    for (const [{ kind }, score] of scores) keepBest(bestOfKind, kind, score);
    addTo(byTool, scores);
    addTo(byKind, bestOfKind);
  }

  const wanted = intentOfQuery(query);
  const isAskedFor = (term: string): boolean =>
    words.some((word) => word.has(term)) || intentOf(term) === (wanted ?? 'read');
  function bonus({ kind, fields: { name } }: Entry): number {
    const intent = name.map(intentOf).find(Boolean);
    return (
      BONUS.kind * (byKind.get(kind) ?? 0) +
      BONUS.name * (name.length > 0 ? name.filter(isAskedFor).length / name.length : 1) +
      BONUS.intent * (intent && wanted ? (intent === wanted ? 1 : -1) : 0)
    );
  }
  return Array.from(byTool, ([entry, score]) => ({ id: entry.id, score: score + bonus(entry) }))
    .sort((one, other) => other.score - one.score)
    .flatMap(({ id }) => tools[id] ?? []);
}
