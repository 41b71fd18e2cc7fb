import type { Approval, ApprovalAnswer, Question } from '#preload/prompts.ts';
import type { DryRun } from '#preload/shell.ts';

export interface SavedGrant {
  grantId: string;
  saves: string;
}

interface Open {
  /** Aborts once the prompt is no longer wanted: answered, stopped, or settled by a change of policy. */
  closed: AbortSignal;
}

export interface OpenApproval extends Open {
  prompt: Approval;
  /** For the user's eyes only. Ends when the prompt closes. */
  dryRun: () => Promise<DryRun>;
  /** Rejects, and stays open, if an "always" cannot be saved. */
  answer: (answer: ApprovalAnswer) => Promise<SavedGrant | null>;
}

export interface OpenQuestion extends Open {
  prompt: Question;
  /** Null declines to answer. */
  reply: (text: string | null) => void;
}

/** Puts prompts before the user. Without one, whatever would ask is refused. */
export interface Approver {
  approve(approval: OpenApproval): void;
  ask(question: OpenQuestion): void;
}

/** Waits for whatever `open` is to settle, and tells it when to stop waiting. */
export async function untilSettled<Value>(
  signal: AbortSignal,
  open: (settle: (value: Value) => void, closed: AbortSignal) => void,
): Promise<Value> {
  signal.throwIfAborted();
  const closer = new AbortController();
  try {
    return await new Promise<Value>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason), { signal: closer.signal });
      open((value) => {
        resolve(value);
        closer.abort();
      }, closer.signal);
    });
  } finally {
    closer.abort();
  }
}
