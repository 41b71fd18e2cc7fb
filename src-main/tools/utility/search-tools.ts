import * as z from 'zod';
import { count, firstLine } from '#main/common/words.ts';
import { toolAlias } from '#main/gate/aliases.ts';
import type { RegisteredTool } from '#main/gate/registry.ts';
import { defineTool, type Result } from '#main/gate/tool.ts';

const LOADED = 5;
const MAX_NAMED = 20;
const LISTED = 30;

const kindOf = ({ group, category }: RegisteredTool): string => group ?? category;

/** The tools that a query names exactly, and whether it says nothing else. */
function named(query: string, tools: readonly RegisteredTool[]): { exact: RegisteredTool[]; only: boolean } {
  const byName = new Map(
    tools.flatMap((tool) => [tool.name, toolAlias(tool.name)].map((name) => [name, tool])),
  );
  const words = byName.has(query) ? [query] : (query.match(/[^\s,]+/g) ?? []);
  const only = words.length > 0 && words.every((word) => byName.has(word));
  // In a sentence, a plain word such as "calculator" is not taken for a name.
  const exact = words.filter((word) => only || word.includes('_')).flatMap((word) => byName.get(word) ?? []);
  return { exact: exact.slice(0, MAX_NAMED), only };
}

function listing(tools: readonly RegisteredTool[]): Result {
  const lines = tools.map(({ name }) => name);
  return {
    output: lines.join('\n'),
    notice: 'None was loaded. Give names as the query to load them.',
    outcome: count(tools.length, 'name'),
  };
}

/** Gives names alone: the descriptions follow with the schemas, and an outside one is not Sluice's to repeat. */
function loading(tools: readonly RegisteredTool[]): Result {
  const names = tools.map(({ name }) => name);
  const lines = names.map((name) => (toolAlias(name) === name ? name : `${name} (as ${toolAlias(name)})`));
  return {
    output: `Ready to call, best first:\n${lines.join('\n')}`,
    outcome: count(names.length, 'tool'),
    loads: names,
  };
}

export const searchTools = defineTool({
  name: 'search_tools',
  category: 'Utility',
  description: 'Load more tools, by name or by what they do.',
  level: 'full',
  core: true,
  // It waits for servers that are connecting, each up to its own timeout.
  ownTimeout: true,
  schema: z.object({ query: z.string().trim().max(2000).optional(), list_only: z.boolean().optional() }),

  plan: ({ query = '', list_only: listOnly = false }) => ({
    action: query
      ? { verb: 'Find tools for', past: 'Found tools for', subject: firstLine(query, 200) }
      : { verb: 'List tools', past: 'Listed tools' },
    effects: [],
    query,
    listOnly,
  }),

  async run({ query, listOnly }, { toolbox, signal }) {
    if (!named(query, toolbox.offered()).only) await toolbox.settled(signal);
    const tools = toolbox.offered().filter(({ name }) => name !== 'search_tools');
    const ofKind = tools.filter((tool) => !query || kindOf(tool).toLowerCase() === query.toLowerCase());
    if (!query || (listOnly && ofKind.length > 0)) return listing(ofKind);

    const { exact, only } = named(query, tools);
    const ranked = only ? [] : await (await import('./tool-ranking.ts')).rank(query, tools);
    const found = [...new Set([...exact, ...ranked])];
    if (found.length === 0)
      return {
        output: 'No tool matches. Try other words, or list_only for every name.',
        outcome: 'no match',
      };
    return listOnly
      ? listing(found.slice(0, LISTED))
      : loading(found.slice(0, Math.max(LOADED, exact.length)));
  },
});
