// A call as it stands at one moment, with all that the user would be shown.
import { canBeKept } from '#main/workspace/checkpoints/checkpoints.ts';
import type { Approval } from '#preload/prompts.ts';
import { changesPath, isPath, type Effect, type PathEffect } from './effects.ts';
import type { JudgedCall } from './judge.ts';
import type { Prepared } from './tool.ts';

export interface Examined extends JudgedCall {
  prepared: Prepared;
  /** Why preparing it failed, if it did. */
  failure?: string;
}

/** A file that merely grew is still the file that the user allowed to be read. */
const identify = (effects: readonly Effect[]): string =>
  JSON.stringify(effects.map((effect) => (isPath(effect) ? { ...effect, size: 0 } : effect)));

export function isSameCall(one: Examined, other: Examined): boolean {
  const [basis, otherBasis] = [one.prepared.basis, other.prepared.basis];
  const sameBasis = basis && otherBasis ? basis.equals(otherBasis) : basis === otherBasis;
  return sameBasis && one.failure === other.failure && identify(one.effects) === identify(other.effects);
}

/** Every path that the call may change. */
export function changedPaths({ plan, prepared }: Examined): PathEffect[] {
  return [...plan.effects, ...(prepared.visits ?? [])].filter(changesPath);
}

function undoOutlook(call: Examined): Approval['undo'] {
  if (call.failure) return 'nothing-to-undo';
  const paths = changedPaths(call);
  if (call.effects.some(({ kind }) => kind === 'command'))
    return call.plan.program?.background ? 'cannot-be-undone' : 'can-be-undone';
  if (paths.length > 0) return canBeKept(paths) ? 'can-be-undone' : 'cannot-be-undone';
  return call.effects.every(isPath) ? 'nothing-to-undo' : 'cannot-be-undone';
}

function wordingOf({ plan, effects, failure }: Examined): Approval['wording'] {
  const onlySends = !failure && effects.length > 0 && effects.every(({ kind }) => kind === 'host');
  return plan.wording ?? (onlySends ? { outlook: 'what it sends cannot be taken back' } : undefined);
}

/**
 * "That text is not in the file" tells of the file. A model that has not been let into it could read
 * it by such guesses, so then even a failure needs a yes.
 */
export function mayLearnOfFailure(
  { effects, ruling }: Examined,
  isKnown: (path: string) => boolean,
): boolean {
  const files = effects.filter(isPath).filter(({ kind, type }) => kind === 'read' && type === 'file');
  return ruling.concerns.length === 0 && files.every(({ path }) => isKnown(path));
}

export function describeForApproval(
  call: Examined,
  replanned: boolean,
): Pick<
  Approval,
  'tool' | 'action' | 'reason' | 'guarded' | 'replanned' | 'undo' | 'wording' | 'preview' | 'redefined'
> {
  const { tool, plan, ruling, failure, prepared } = call;
  const doomed = failure && `This call will fail, and allowing it only tells the model why:\n${failure}`;
  return {
    tool: tool.name,
    action: plan.action,
    reason: ruling.verdict === 'ask' ? ruling.reason : 'It changed since you last saw it',
    guarded: ruling.concerns.length > 0,
    replanned,
    undo: undoOutlook(call),
    redefined: call.context.drift?.diff,
    wording: wordingOf(call),
    preview: doomed ? { kind: 'text', text: doomed } : prepared.preview,
  };
}
