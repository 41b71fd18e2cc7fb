// Ranks tools for a query by the words of their names, descriptions and arguments.
import MiniSearch from 'minisearch';
import { alikeTerms, termsOf } from './tool-words.ts';

interface Findable {
  name: string;
  category: string;
  group?: string;
  description: string;
  parameters: { properties?: object };
}

/** How much a word counts, by where it stands. A long description says what the tool does first. */
const WEIGHTS = { name: 2, kind: 2, summary: 2, details: 0.6, args: 0.5 };
const ALIKE_WEIGHT = 0.7;
const SUMMARY_CHARS = 200;
const MAX_CHARS = 2000;
const MAX_TERMS = 32;
const MAX_COMPOUND = 16;

/** Small enough that indexing never holds the thread for long. */
const CHUNK = 20;

function describeArguments(properties: object = {}): string {
  return Object.entries(properties)
    .flatMap(([name, property]: [string, { description?: unknown; enum?: unknown } | null]) => [
      name,
      property?.enum,
      property?.description,
    ])
    .flat()
    .filter((part) => typeof part === 'string')
    .join(' ');
}

function toDocument({ name, category, group, description, parameters }: Findable, id: number): object {
  return {
    id,
    name: name.replace(group ? `mcp__${group}__` : '', '').replace(/^plugin__/, ''),
    kind: group ?? category,
    summary: description.slice(0, SUMMARY_CHARS),
    details: description.slice(0, MAX_CHARS),
    args: describeArguments(parameters.properties).slice(0, MAX_CHARS),
  };
}

let latest: { tools: readonly Findable[]; index: Promise<MiniSearch> } | undefined;

function indexOf(tools: readonly Findable[]): Promise<MiniSearch> {
  if (latest?.tools.length === tools.length && latest.tools.every((tool, id) => tool === tools[id]))
    return latest.index;
  const index = new MiniSearch({ fields: Object.keys(WEIGHTS), tokenize: termsOf });
  latest = { tools, index: index.addAllAsync(tools.map(toDocument), { chunkSize: CHUNK }).then(() => index) };
  return latest.index;
}

/** Best first, and only those that share a word, or a word of like meaning, with the query. */
export async function rank<Tool extends Findable>(query: string, tools: readonly Tool[]): Promise<Tool[]> {
  const index = await indexOf(tools);
  const search = (term: string): { id: number; score: number }[] =>
    index.search(term, { boost: WEIGHTS, tokenize: (whole) => [whole], prefix: term.length > 3 });
  // "flowchart" is in no description, but its halves are.
  const orHalves = (term: string): string[] => {
    if (search(term).length > 0 || term.length > MAX_COMPOUND) return [term];
    const splits = Array.from(term.slice(5), (_, at) => [term.slice(0, at + 3), term.slice(at + 3)]);
    return splits.find((halves) => halves.every((half) => search(half).length > 0)) ?? [term];
  };
  const totals = new Map<number, number>();
  for (const term of new Set(termsOf(query).slice(0, MAX_TERMS).flatMap(orHalves))) {
    // A word counts once for a tool, by itself or by the best of its like.
    const best = new Map<number, number>();
    for (const other of [term, ...alikeTerms(term)]) {
      for (const { id, score } of search(other))
        best.set(id, Math.max(best.get(id) ?? 0, other === term ? score : score * ALIKE_WEIGHT));
    }
    // The root lets two words that fit outweigh one that is repeated in every field.
    for (const [id, score] of best) totals.set(id, (totals.get(id) ?? 0) + Math.sqrt(score));
  }
  return [...totals].sort(([, one], [, other]) => other - one).flatMap(([id]) => tools[id] ?? []);
}
