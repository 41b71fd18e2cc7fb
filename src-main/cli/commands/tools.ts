import type { Approver } from '#main/gate/approver.ts';
import { parseArguments } from '#main/gate/arguments.ts';
import { shownLevel } from '#main/gate/policy.ts';
import type { RegisteredTool } from '#main/gate/registry.ts';
import { Turn } from '#main/gate/turn.ts';
import type { Mode } from '#preload/policy.ts';
import { catchSignals, EXIT, interrupted } from '../exit.ts';
import { orStandardInput } from '../input.ts';
import { hasTerminal } from '../keyboard.ts';
import { startServers } from '../mcp-servers.ts';
import { note, printExactly, printJson, printTable } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { TerminalApprover } from '../terminal-approver.ts';
import { withCore } from '../with-core.ts';
import { valuesInForce } from '../with-settings.ts';

export function list(options: CommonOptions): Promise<number> {
  return withCore(options, async (core, workspace) => {
    const { gate, store } = core;
    await startServers(core, workspace)();
    if (interrupted.aborted) return interrupted.reason;
    const settings = valuesInForce(store.settings).tools;
    const registered = gate.registry.allIn(workspace);
    const drifts = gate.permissions.pins.review(registered);
    const tools = registered.map((tool) => ({
      name: tool.name,
      category: tool.category,
      group: tool.group,
      hint: tool.hint,
      level: shownLevel(tool, settings, drifts.get(tool.name)),
      changed: drifts.get(tool.name)?.reason,
      defaultLevel: tool.level,
      description: tool.description,
      parameters: tool.parameters,
    }));
    if (options.json) printJson(tools);
    else
      printTable(tools.map(({ name, level, category, description }) => [name, level, category, description]));
    return EXIT.done;
  });
}

/** Says yes to approvals. A question is not one, and still needs a person. */
function allowingOnce(person: Approver | undefined): Approver {
  return {
    approve: ({ answer }) => void answer({ choice: 'once' }),
    ask: (question) => (person ? person.ask(question) : question.reply(null)),
  };
}

function isWellFormed(tool: RegisteredTool | undefined, args: string): boolean {
  try {
    return Boolean(tool && parseArguments(tool, args));
  } catch {
    return false;
  }
}

export async function call(
  name: string,
  options: CommonOptions & { args: string; yes?: boolean; mode?: Mode },
): Promise<number> {
  const args = await orStandardInput(options.args);
  const terminal = hasTerminal() ? new TerminalApprover() : undefined;
  const approver = options.yes ? allowingOnce(terminal) : terminal;
  return withCore({ ...options, approver }, async (core, workspace) => {
    const { gate } = core;
    catchSignals();
    await startServers(core, workspace, name)();
    const turn = new Turn({ workspace, mode: () => options.mode ?? 'build', signal: interrupted });
    const { status, output, reason } = await gate.call(name, args, turn);
    await terminal?.whenFree(() => {});

    if (options.json) printJson({ status: status === 'cancelled' ? 'error' : status, output, reason });
    else if (status === 'ok') printExactly(output);
    else note(status === 'refused' ? `Refused: ${reason}` : output);
    if (status === 'ok') return EXIT.done;
    if (status === 'refused') return EXIT.refused;
    if (status === 'cancelled') return interrupted.reason;
    return isWellFormed(gate.registry.find(name, workspace), args) ? EXIT.failed : EXIT.usage;
  });
}
