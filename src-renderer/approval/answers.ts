import type { Approval, ApprovalAnswer, Prompt } from '#preload/prompts.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt, showToast } from '#renderer/state/toasts.ts';

async function takeBack(grantId: string): Promise<void> {
  await request('grants.revoke', { grantId });
  showToast({ tone: 'done', text: 'Taken back. Sluice will ask again.' });
}

async function answerOne(promptId: string, answer: ApprovalAnswer): Promise<void> {
  const grant = await request('prompts.answer', { promptId, answer });
  if (!grant) return;
  showToast({
    tone: 'done',
    text: `Saved. ${grant.saves}`,
    action: { label: 'Take it back', run: () => void attempt(takeBack(grant.grantId)) },
  });
}

export function answerAll(approvals: Approval[], answer: ApprovalAnswer): void {
  void attempt(Promise.all(approvals.map(({ id }) => answerOne(id, answer))));
}

/** The calls that can be answered together with `first`, itself included. */
export function likeCalls(first: Approval, queue: Approval[]): Approval[] {
  return first.guarded ? [first] : queue.filter(({ tool, guarded }) => tool === first.tool && !guarded);
}

export function describePrompt(prompt: Prompt): string {
  return prompt.kind === 'question'
    ? prompt.question
    : `${prompt.action.verb} ${prompt.action.subject ?? ''}`.trim();
}
