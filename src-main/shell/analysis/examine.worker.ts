import type { CommandPart } from '#preload/commands.ts';
import { whyBlocked } from './blocked/index.ts';
import type { Invocation, Surroundings } from './invocation.ts';
import { ScriptParser } from './parse.ts';
import { partsOf } from './parts.ts';
import { toBashPath } from './places.ts';
import { Walk } from './walk.ts';

/** The whole analysis. The list is empty for a line that runs nothing. */
export async function examine({
  line,
  surroundings,
}: {
  line: string;
  surroundings: Surroundings;
}): Promise<CommandPart[]> {
  const parser = await ScriptParser.for(line);
  const walkThrough = (script: string, cwd: string | undefined): Walk => {
    const walk = new Walk(parser, cwd);
    walk.script(script);
    return walk;
  };
  const blocked = (invocation: Invocation): string | undefined =>
    whyBlocked(invocation, surroundings, (script) => walkThrough(script, invocation.cwd).found);
  const { found, variables } = walkThrough(line, toBashPath(surroundings.cwd));
  return partsOf(found, variables, blocked, surroundings);
}
