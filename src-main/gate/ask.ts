import { newId } from '#main/common/ids.ts';
import type { Decider } from '#preload/policy.ts';
import type { Approval } from '#preload/prompts.ts';
import type { DryRun } from '#preload/shell.ts';
import { untilSettled, type Approver } from './approver.ts';
import type { Ruling } from './decide.ts';
import type { Grant } from './grants.ts';
import type { Permissions } from './permissions.ts';

export type Answer =
  | { kind: 'allowed'; decider: Decider }
  | { kind: 'declined'; note?: string }
  /** The policy changed while the question was open, so it must be decided again. */
  | { kind: 'overtaken' };

export interface Asking {
  approval: Omit<Approval, 'id' | 'kind' | 'grants'>;
  grants: Grant[];
  ruling: Ruling;
  /** Decides the same effects on the settings of the moment. */
  decideAgain(): Ruling;
  dryRun(signal: AbortSignal): Promise<DryRun>;
  signal: AbortSignal;
}

/** Puts one call before the user, and withdraws it if the policy settles it first. */
export function ask(asking: Asking, approver: Approver, permissions: Permissions): Promise<Answer> {
  const { approval, grants, ruling, signal } = asking;
  return untilSettled<Answer>(signal, (settle, closed) => {
    let saving = false;
    const reconsider = (): void => {
      const now = asking.decideAgain();
      if (!saving && (now.verdict !== ruling.verdict || now.reason !== ruling.reason))
        settle({ kind: 'overtaken' });
    };
    // The policy may have moved on while the preview was being made.
    reconsider();
    if (closed.aborted) return;
    closed.addEventListener('abort', permissions.changed.on(reconsider));

    const offers = grants.map(({ scope, label, saves }) => ({ scope, label, saves }));
    approver.approve({
      prompt: { ...approval, id: newId(), kind: 'approval', grants: offers },
      closed,
      dryRun: () => asking.dryRun(closed),
      async answer(answer) {
        if (closed.aborted || saving) return null;
        if (answer.choice === 'cancel') settle({ kind: 'declined', note: answer.note?.trim() });
        if (answer.choice === 'once') {
          settle({
            kind: 'allowed',
            decider: {
              by: 'user',
              answer: 'once',
              label: 'allowed once',
              reason: 'The user allowed it once',
            },
          });
        }
        if (answer.choice !== 'always') return null;

        const grant = grants.find(({ scope }) => scope === answer.scope);
        if (!grant) throw new Error('That scope would not cover this call.');
        saving = true;
        const grantId = await permissions.save(grant, approval.chatId).finally(() => (saving = false));
        const reason = `The user answered "always": ${grant.saves}`;
        settle({
          kind: 'allowed',
          decider: { by: 'user', answer: 'always', label: 'allowed always', reason, rule: grant.rules?.[0] },
        });
        return { grantId, saves: grant.saves };
      },
    });
  });
}
