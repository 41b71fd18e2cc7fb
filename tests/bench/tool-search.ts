// How often search_tools finds the wanted tool. Tune on the tuning set only; the other one measures.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rank } from '#main/tools/utility/tool-ranking.ts';
import { realToolLists } from './mcp-servers.ts';
import type { Figure } from './report.ts';

const FIRST = 5;

export async function measureToolSearch(set: 'tuning' | 'held-out'): Promise<Figure[]> {
  const tools = Object.entries(await realToolLists()).flatMap(([group, listed]) =>
    listed.map(({ name, description = '', inputSchema: parameters }) => ({
      label: `${group}/${name}`,
      name: `mcp__${group}__${name}`,
      category: 'MCP',
      group,
      description,
      parameters,
    })),
  );
  // A line is a query, a tab, and the tools of which any would serve.
  const lines = readFileSync(join(import.meta.dirname, 'tool-queries', `${set}.tsv`), 'utf8')
    .trim()
    .split('\n');
  let missed = 0;
  for (const [query, labels] of lines.map((line) => line.split('\t'))) {
    const wanted = labels.split(' ');
    const unknown = wanted.find((label) => !tools.some((tool) => tool.label === label));
    if (unknown) throw new Error(`No server listed ${unknown}.`);
    const found = (await rank(query, tools)).map(({ label }) => label);
    const place = found.findIndex((label) => wanted.includes(label)) + 1;
    if (place > 0 && place <= FIRST) continue;
    missed += 1;
    if (set === 'tuning')
      console.error(
        `${query}: ${wanted[0]} came ${place || 'nowhere'}, after ${found.slice(0, 3).join(', ')}`,
      );
  }
  const title = `Tool search, ${tools.length} tools: missed in ${lines.length} ${set} queries`;
  return [
    {
      title,
      unit: '%',
      value: (100 * missed) / lines.length,
      references: {},
      target: set === 'tuning' ? undefined : { most: 5 },
    },
  ];
}
