import { createCore, type Core } from '#main/core.ts';
import type { Approver } from '#main/gate/approver.ts';
import { realFolder } from '#main/workspace/locate.ts';
import { hasTerminal } from './keyboard.ts';
import type { CommonOptions } from './program.ts';

/** Runs a command on the core, in the workspace that the options name. */
export async function withCore(
  options: CommonOptions & { approver?: Approver },
  command: (core: Core, workspace: string) => number | Promise<number>,
): Promise<number> {
  const workspace = realFolder(options.workspace ?? '.');
  const core = createCore({ approver: options.approver });
  try {
    // A prompt that an edit of the settings has settled must go away by itself.
    if (hasTerminal() && options.approver) await core.store.settings.watch();
    return await command(core, workspace);
  } finally {
    await core.close();
  }
}
