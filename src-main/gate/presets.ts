import type { Preset, PresetName } from '#preload/policy.ts';
import { levelOf, type Policy } from './policy.ts';
import type { ToolTraits } from './tool.ts';

interface Recipe {
  name: PresetName;
  title: string;
  description: string;
  /** The kinds of tool that become Full. The other kinds become Ask. */
  full: ToolTraits['preset'][];
}

const RECIPES: Recipe[] = [
  {
    name: 'cautious',
    title: 'Cautious',
    description: 'Reading runs freely. Everything else asks.',
    full: ['read'],
  },
  {
    name: 'project',
    title: 'Project',
    description: 'Reading and writing run freely. Commands and deletes ask.',
    full: ['read', 'write'],
  },
  {
    name: 'sandboxed',
    title: 'Sandboxed',
    description: 'As Project, and commands that stay inside the sandbox run freely.',
    full: ['read', 'write', 'command'],
  },
];

/** Each preset with what it would change. A tool that is Off stays Off. */
export function presetsFor(tools: readonly ToolTraits[], levels: Pick<Policy, 'permissions'>): Preset[] {
  const governed = tools.filter((tool) => tool.preset && levelOf(tool, levels) !== 'off');
  return RECIPES.map(({ full, ...preset }) => ({
    ...preset,
    changes: governed
      .map(
        (tool) =>
          ({
            tool: tool.name,
            from: levelOf(tool, levels),
            to: full.includes(tool.preset) ? 'full' : 'ask',
          }) as const,
      )
      .filter(({ from, to }) => from !== to),
  }));
}
