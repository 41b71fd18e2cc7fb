import { messageOf, UsageError } from '#main/common/errors.ts';
import { Turn } from '#main/gate/turn.ts';
import type { Explanation, Mode } from '#preload/policy.ts';
import { EXIT, interrupted } from '../exit.ts';
import { inputLines } from '../input.ts';
import { startServers } from '../mcp-servers.ts';
import { oneLine, print, printJson } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { withCore } from '../with-core.ts';

function describe({ decision, reason, effects }: Explanation): string {
  const touched = effects.map(({ kind, target }) => `${kind} ${target}`).join(', ');
  return oneLine(`${decision}: ${reason}${touched && ` [${touched}]`}`);
}

/** A bad line gets its answer too, so that answers and lines stay in step. It would not run, hence `deny`. */
function invalid(error: unknown): Explanation & { invalid: true } {
  return { decision: 'deny', reason: messageOf(error), effects: [], invalid: true };
}

export function explain(
  tool: string,
  options: CommonOptions & { args: string; mode?: Mode },
): Promise<number> {
  return withCore(options, async (core, workspace) => {
    const { gate } = core;
    if (tool.startsWith('mcp__')) await startServers(core, workspace, tool)();
    if (!(await gate.registry.findWhenReady(tool, workspace)))
      throw new UsageError(`There is no tool called ${tool}.`);
    const turn = new Turn({ workspace, mode: () => options.mode ?? 'build' });
    const show = (explanation: Explanation): void =>
      options.json ? printJson(explanation) : print(describe(explanation));

    if (options.args !== '-') {
      show(await gate.explain({ tool, args: options.args }, turn));
      return EXIT.done;
    }
    for await (const args of inputLines()) {
      if (interrupted.aborted) break;
      show(await gate.explain({ tool, args }, turn).catch(invalid));
    }
    return EXIT.done;
  });
}
