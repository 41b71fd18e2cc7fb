// The steps for a call that has been allowed: checkpoint, and run.
import { messageOf } from '#main/common/errors.ts';
import { firstLine } from '#main/common/words.ts';
import type { Confinement } from '#main/shell/sandbox/sandbox.ts';
import { canBeKept, type Checkpoints } from '#main/workspace/checkpoints/checkpoints.ts';
import type { DryRun } from '#preload/shell.ts';
import type { ResultCache } from './cache.ts';
import { wallsFor } from './confinement.ts';
import { changesPath } from './effects.ts';
import { changedPaths, type Examined } from './examined.ts';
import type { Lingering } from './lingering.ts';
import { Oversight, surveyFor, type Overseen } from './oversight.ts';
import type { Stopwatch } from './stopwatch.ts';
import type { Facilities, Result, RunContext } from './tool.ts';

export interface Runners {
  facilities: Facilities;
  checkpoints: Checkpoints;
  cache: ResultCache;
  lingering: Lingering;
}

interface Execution extends Pick<Overseen, 'callId' | 'followUp'> {
  signal: AbortSignal;
  stopwatch: Stopwatch;
  context: Omit<RunContext, 'signal' | 'confinement'>;
}

const joined = (separator: string, ...pieces: (string | false | undefined)[]): string | undefined =>
  pieces.filter(Boolean).join(separator) || undefined;

export async function execute(call: Examined, runners: Runners, execution: Execution): Promise<Result> {
  const { callId, stopwatch, context } = execution;
  const work = (confinement?: Confinement): Promise<Result> =>
    stopwatch.time(call, async (signal) => {
      signal.throwIfAborted();
      const run = async (): Promise<Result> =>
        call.tool.run({ ...call.plan, ...call.prepared }, { ...context, signal, confinement });
      const { cached, ...result } = await runners.cache.through(call, context.origin.chatId, signal, run);
      return { ...result, outcome: joined(' · ', result.outcome, cached && 'cached') };
    });
  if (call.plan.program) {
    // The baseline leaves out large and ignored files. Those that the strip promised to keep are saved by name.
    const foreseen = (call.prepared.visits ?? []).filter(changesPath);
    if (foreseen.length === 0 || !canBeKept(foreseen)) return oversee(call, runners, execution, work);
    return oversee(call, runners, execution, (confinement) =>
      runners.checkpoints.around(callId, context.origin, foreseen, () => work(confinement)),
    );
  }

  const paths = changedPaths(call);
  if (paths.length === 0) return work();
  if (canBeKept(paths)) return runners.checkpoints.around(callId, context.origin, paths, work);
  const result = await work();
  return { ...result, outcome: joined(' · ', result.outcome, 'cannot be undone') };
}

/** A program's paths are not known beforehand, so its checkpoint comes from the workspace's baseline. */
async function oversee(
  call: Examined,
  { checkpoints, lingering }: Runners,
  { callId, followUp, signal, context: { origin } }: Execution,
  work: (confinement?: Confinement) => Promise<Result>,
): Promise<Result> {
  const sandboxed = call.plan.program?.sandboxed ?? true;
  const name = call.effects.some(({ kind }) => kind === 'command')
    ? firstLine(call.plan.action.subject ?? '', 120)
    : call.tool.name;
  const oversight = await Oversight.begin({ callId, origin, call, sandboxed, name, checkpoints, followUp });
  const finish = (isLingering: boolean): Promise<string> =>
    oversight
      .finish(isLingering, signal)
      .catch((error: unknown) => `What it changed could not be checked or kept: ${messageOf(error)}`);

  const result = await work(oversight.confinement).catch(async (error: unknown) => {
    const remarks = await finish(false);
    throw remarks && !signal.aborted ? new Error(`${messageOf(error)}\n${remarks}`, { cause: error }) : error;
  });
  const remarks = await finish(result.lingering !== undefined);
  const { lingering: ended } = result;
  if (ended) lingering.add((closing) => oversight.follow(ended, closing));
  return { ...result, notice: joined(' ', result.notice, remarks) };
}

/** Uses the wait for an answer to bring the baseline up to date. Returns whether a dry run is possible. */
export async function warmUp(call: Examined, { facilities }: Runners): Promise<boolean> {
  if (!call.plan.program) return false;
  surveyFor(call).catch(() => {});
  const support = call.prepared.rehearsal && (await facilities.shell.sandboxSupport());
  return support?.works === true && support.dryRun;
}

export async function dryRun(call: Examined, { facilities }: Runners, signal: AbortSignal): Promise<DryRun> {
  const { rehearsal } = call.prepared;
  if (!rehearsal) throw new Error('Only a command has a dry run.');
  const confinement = { ...wallsFor(call, await surveyFor(call)), mayConnect: async () => false };
  return facilities.shell.dryRun(rehearsal.program, confinement, { timeoutMs: rehearsal.timeoutMs, signal });
}
