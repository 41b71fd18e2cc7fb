// How a call can end, in the words that the model gets.
import { shorten } from '#main/common/words.ts';
import type { ResultImage } from '#preload/calls.ts';
import type { Decider } from '#preload/policy.ts';

export interface CallOutcome {
  status: 'ok' | 'error' | 'refused' | 'cancelled';
  /** The text that the model gets. */
  output: string;
  images?: ResultImage[];
  loads?: string[];
  /** Why it failed or was refused. */
  reason?: string;
}

export function refused({ reason }: Pick<Decider, 'reason'>): CallOutcome {
  const output = `Refused: ${reason} Do not try to get round this; go on without it, or tell the user.`;
  return { status: 'refused', output, reason };
}

const DECLINED = 'The user declined this call';

export const wasDeclined = ({ reason }: CallOutcome): boolean => reason?.startsWith(DECLINED) ?? false;

export function declined(note: string | undefined): CallOutcome & { reason: string } {
  const reason = note ? `${DECLINED}, with this note: ${note}` : `${DECLINED}.`;
  const output = note
    ? `Refused: ${reason}`
    : `Refused: ${reason} Do not repeat it; ask what they want instead.`;
  return { status: 'refused', output, reason };
}

export function failed(reason: string): CallOutcome {
  return { status: 'error', output: `Error: ${shorten(reason, 4000)}`, reason };
}

/** Ends a running call as a question that arose on its way ended. */
export class EndedEarly extends Error {
  readonly outcome: CallOutcome;

  constructor(outcome: CallOutcome) {
    super(outcome.reason);
    this.outcome = outcome;
  }
}

export function cancelled(wasRunning: boolean): CallOutcome {
  const reason = `This call was stopped ${wasRunning ? 'while it ran' : 'before it ran'}.`;
  return { status: 'cancelled', output: `Cancelled: ${reason}`, reason };
}
