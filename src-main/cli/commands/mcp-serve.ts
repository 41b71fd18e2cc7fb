import { ClientSession } from '#main/mcp/serve.ts';
import { realFolder } from '#main/workspace/locate.ts';
import type { Mode } from '#preload/policy.ts';
import type { Approval } from '#preload/prompts.ts';
import { catchSignals, EXIT, interrupted } from '../exit.ts';
import { harmless } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { approvalLines } from '../rows.ts';
import { withCore } from '../with-core.ts';

const describe = (approval: Approval): string =>
  harmless(
    approvalLines(approval)
      .map(([text]) => text)
      .join('\n'),
  );

export async function serve(options: CommonOptions & { mode?: Mode }): Promise<number> {
  const session = new ClientSession(realFolder(options.workspace ?? '.'));
  catchSignals();
  const approver = await session.open(describe, interrupted);
  return withCore({ ...options, approver }, async ({ gate, store }, workspace) => {
    await store.settings.watch();
    await session.serve({ gate, workspace, mode: () => options.mode ?? 'build' });
    return interrupted.aborted ? interrupted.reason : EXIT.done;
  });
}
