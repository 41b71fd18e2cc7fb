// Tells a model what can be found, in a few words however many tools there are.
import { shorten } from '#main/common/words.ts';
import type { RegisteredTool } from '#main/gate/registry.ts';
import type { Category } from '#preload/policy.ts';

const MAX_CHARS = 320;
const MAX_KIND_CHARS = 80;

/** Where a category's own name would not say what it has beyond the core. */
const WORDS: Partial<Record<Category, string>> = {
  Files: 'move/copy/delete, PDF/Office',
  Shell: 'background commands',
  Agents: 'todos, agents',
  Utility: 'time, maths, settings',
};

/** Categories, then servers and plugins by name. `connecting` are those that have listed no tools yet. */
export function kindsOf(tools: readonly RegisteredTool[], connecting: readonly string[]): string[] {
  const findable = tools.filter(({ core }) => !core);
  const own = findable.flatMap(({ category, group }) =>
    group ? [] : (WORDS[category] ?? category.toLowerCase()),
  );
  const outside = [...findable.flatMap(({ group }) => group ?? []), ...connecting];
  return [...new Set([...own, ...outside.sort()])];
}

export function describeKinds(kinds: readonly string[]): string {
  let room = MAX_CHARS;
  const named = kinds
    .map((kind) => shorten(kind, MAX_KIND_CHARS))
    .filter((kind) => (room -= kind.length + 2) > 0);
  return named.join(', ') + (named.length < kinds.length ? ` and ${kinds.length - named.length} more` : '');
}
