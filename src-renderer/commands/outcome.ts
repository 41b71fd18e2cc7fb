import type { CallSummary } from '#preload/calls.ts';

export interface CommandOutcome {
  /** "exit 1", "stopped", or the id of a background command. */
  ending: string;
  failed: boolean;
  sandboxed: boolean;
}

export const isCommand = ({ tool }: CallSummary): boolean => tool === 'execute_command';

/** Absent for a command that has not run to an end of its own, whose outcome is then a message. */
export function commandOutcome(call: CallSummary): CommandOutcome | undefined {
  const [, ending, not] = /^([\w ]+) · (not )?sandboxed$/.exec(call.outcome ?? '') ?? [];
  if (!isCommand(call) || !ending) return undefined;
  return { ending, failed: /^exit [1-9]/.test(ending), sandboxed: !not };
}
