// Tells a model what can be found, in a few words however many tools there are.
import { shorten } from '#main/common/words.ts';
import type { RegisteredTool } from '#main/gate/registry.ts';

const MAX_CHARS = 320;
const MAX_KIND_CHARS = 80;

/** Where a tool's category would not say what it adds to the core. By tool, so that nothing absent or Off is promised. */
const WORDS: Record<string, string> = {
  move_path: 'move',
  copy_path: 'copy',
  delete_path: 'delete',
  make_directory: 'folders',
  artifact_write: 'artifacts',
  read_document: 'PDF/Office',
  create_document: 'PDF/Office',
  list_commands: 'background commands',
  read_command_log: 'background commands',
  stop_command: 'background commands',
  todo_write: 'todos',
  datetime: 'time',
  calculator: 'maths',
};

/** Sluice's own, then servers and plugins by name. `connecting` are those that have listed no tools yet. */
export function kindsOf(tools: readonly RegisteredTool[], connecting: readonly string[]): string[] {
  const findable = tools.filter(({ core }) => !core);
  const own = findable.flatMap(({ name, category, group }) =>
    group ? [] : (WORDS[name] ?? category.toLowerCase()),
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
