// Which tools hold which terms, and how strongly: BM25F over their names, descriptions and arguments.
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { termsOf } from './tool-words.ts';

export interface Findable {
  name: string;
  category: string;
  group?: string;
  description: string;
  parameters: { properties?: object };
}

/** How much a word counts, by where it stands. A long description says what the tool does first. */
const WEIGHTS = { name: 1.5, kind: 4, summary: 1, details: 0.4, args: 0.25 };
/** How far a field's length, against the average, dilutes its words. */
const DILUTION = 0.75;
const SUMMARY_CHARS = 200;
const MAX_CHARS = 2000;

/** Few enough that indexing never holds the thread for long. */
const CHUNK = 20;

type Field = keyof typeof WEIGHTS;
const FIELDS = Object.keys(WEIGHTS) as Field[];

const kindOf = ({ group, category }: Findable): string => group ?? category;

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

function fieldsOf(tool: Findable): Record<Field, string[]> {
  const kind = termsOf(kindOf(tool));
  return {
    kind,
    name: termsOf(tool.name.replace(/^(mcp__.+?|plugin)__/, '')).filter((term) => !kind.includes(term)),
    summary: termsOf(tool.description.slice(0, SUMMARY_CHARS)),
    details: termsOf(tool.description.slice(SUMMARY_CHARS, MAX_CHARS)),
    args: termsOf(describeArguments(tool.parameters.properties).slice(0, MAX_CHARS)),
  };
}

export interface Entry {
  /** Its place among the tools. */
  id: number;
  kind: string;
  fields: Record<Field, string[]>;
}

/** By term, the tools that hold it, each with a weighted count. */
export type Index = Map<string, Map<Entry, number>>;

async function build(tools: readonly Findable[]): Promise<Index> {
  const entries: Entry[] = [];
  for (const [id, tool] of tools.entries()) {
    if (id % CHUNK === 0) await letOthersRun();
    entries.push({ id, kind: kindOf(tool), fields: fieldsOf(tool) });
  }
  const index: Index = new Map();
  for (const field of FIELDS) {
    const average = entries.reduce((sum, { fields }) => sum + fields[field].length, 0) / entries.length;
    for (const entry of entries) {
      if (entry.id % CHUNK === 0) await letOthersRun();
      const terms = entry.fields[field];
      const weight = WEIGHTS[field] / (1 - DILUTION + (DILUTION * terms.length) / average);
      for (const term of terms) {
        const holders = index.get(term) ?? new Map<Entry, number>();
        index.set(term, holders.set(entry, (holders.get(entry) ?? 0) + weight));
      }
    }
  }
  return index;
}

let latest: { tools: readonly Findable[]; index: Promise<Index> } | undefined;

/** Kept until the tools change. */
export function indexOf(tools: readonly Findable[]): Promise<Index> {
  if (latest?.tools.length !== tools.length || latest.tools.some((tool, id) => tool !== tools[id]))
    latest = { tools, index: build(tools) };
  return latest.index;
}
