import { newId } from '#main/common/ids.ts';
import type { CallOrigin } from '#main/store/records.ts';
import type { CallSummary } from '#preload/calls.ts';
import type { Mode } from '#preload/policy.ts';
import { PathQueue } from './path-queue.ts';

export interface TurnOptions {
  /** A real path. */
  workspace: string;
  chatId?: string;
  /** For calls that belong to another turn, but not to its order or its life. */
  turnId?: string;
  /** Read at each decision, since the user may change it in mid-turn. */
  mode?: () => Mode;
  signal?: AbortSignal;
  onChange?: (call: CallSummary) => void;
}

export interface Place {
  /** Settles once the calls ahead have asked, started or ended. */
  ahead: Promise<unknown>;
  leave: () => void;
}

/** What the calls of one turn share. A lone call is a turn of its own. */
export class Turn {
  readonly origin: CallOrigin;
  readonly mode: () => Mode;
  readonly signal: AbortSignal;
  readonly onChange: (call: CallSummary) => void;
  /** Keeps calls in the order that the model gave them, wherever order matters. */
  readonly order = new PathQueue();
  calls = 0;
  untrusted = false;
  #line: Promise<unknown> = Promise.resolve();

  constructor({ workspace, chatId, turnId = newId(), mode, signal, onChange }: TurnOptions) {
    this.origin = { workspace, chatId, turnId };
    this.mode = mode ?? (() => 'build');
    this.signal = signal ?? new AbortController().signal;
    this.onChange = onChange ?? (() => {});
  }

  /** A place in the order of questions, which would otherwise be that in which their previews are ready. */
  lineUp(): Place {
    const { promise: left, resolve: leave } = Promise.withResolvers<void>();
    const ahead = this.#line;
    this.#line = ahead.then(() => left);
    return { ahead, leave };
  }
}
