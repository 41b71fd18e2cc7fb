// The one road: validate → plan → decide → ask → re-check → run → limit → fence → record.
import { newId } from '#main/common/ids.ts';
import { count, firstLine, shorten } from '#main/common/words.ts';
import type { Records } from '#main/store/records.ts';
import { UnsafePath } from '#main/workspace/locate.ts';
import type { CallSummary, Preview } from '#preload/calls.ts';
import type { Decider } from '#preload/policy.ts';
import { untilSettled, type Approver } from './approver.ts';
import { ask, type Answer } from './ask.ts';
import { changesPath, isPath, summarise, type Effect } from './effects.ts';
import { describeFailure } from './failures.ts';
import { toModelText } from './fence.ts';
import { grantsFor, howToAllow } from './grants.ts';
import { mayShow, unsafe, type CallRequest, type Judge, type JudgedCall } from './judge.ts';
import { limit, limitsFor } from './limits.ts';
import type { PathQueue } from './path-queue.ts';
import type { Permissions } from './permissions.ts';
import type { Prepared } from './tool.ts';
import type { Turn } from './turn.ts';

export interface CallServices {
  judge: Judge;
  permissions: Permissions;
  records: Records;
  approver: Approver | undefined;
  /** Shared by all turns, so that two chats never write one file at once. */
  writers: PathQueue;
}

export interface CallOutcome {
  status: 'ok' | 'error' | 'refused' | 'cancelled';
  /** The text that the model gets. */
  output: string;
  /** Why it failed or was refused. */
  reason?: string;
}

/** A call as it stands at one moment, with all that the user would be shown. */
interface Examined extends JudgedCall {
  prepared: Prepared;
  /** Why preparing it failed, if it did. */
  failure?: string;
}

function isSameCall(one: Examined, other: Examined): boolean {
  const [basis, otherBasis] = [one.prepared.basis, other.prepared.basis];
  const sameBasis = basis && otherBasis ? basis.equals(otherBasis) : basis === otherBasis;
  return (
    sameBasis &&
    one.failure === other.failure &&
    JSON.stringify(one.effects) === JSON.stringify(other.effects)
  );
}

export class Call {
  readonly #request: CallRequest;
  readonly #turn: Turn;
  readonly #services: CallServices;
  readonly #number: number;
  readonly #stopper = new AbortController();
  readonly #signal: AbortSignal;
  #summary: CallSummary;
  #effects: readonly Effect[] = [];
  #preview: Preview | undefined;

  /** Puts the call on record at once, so that a crash at any later moment still leaves it a result. */
  constructor(request: CallRequest, turn: Turn, services: CallServices) {
    this.#request = request;
    this.#turn = turn;
    this.#services = services;
    this.#number = ++turn.calls;
    this.#signal = AbortSignal.any([turn.signal, this.#stopper.signal]);
    const action = { verb: 'Call', past: 'Called', subject: shorten(request.tool, 80) };
    this.#summary = { id: request.id, tool: request.tool, action, status: 'queued' };
    services.records.open(this.#summary, request.args, turn.origin);
    turn.onChange(this.#summary);
  }

  stop(): void {
    this.#stopper.abort();
  }

  /** However the call goes, it ends in one outcome and one record. */
  async complete(): Promise<CallOutcome> {
    const outcome = await this.#takeTurn().catch((error: unknown) => this.#failed(error));
    const words = outcome.status === 'error' ? firstLine(outcome.reason ?? '', 160) : this.#summary.outcome;
    this.#summary = { ...this.#summary, status: outcome.status, outcome: words };
    const end = { output: outcome.output, preview: this.#preview };
    this.#services.records.update(this.#summary, summarise(this.#effects), end);
    this.#turn.onChange(this.#summary);
    return outcome;
  }

  #takeTurn(): Promise<CallOutcome> {
    // This first look only finds the call's place in line. Earlier calls may yet change what it sees.
    const effects = this.#judge()
      .then(
        (judged) => (judged.ruling.verdict === 'deny' ? [] : judged.effects),
        () => [],
      )
      .finally(() => this.#turn.onChange(this.#summary));
    return this.#turn.order.run(effects, this.#signal, async () => this.#pass(await effects));
  }

  /** Each answer leads round the loop again, which is the re-check: what runs is what was shown. */
  async #pass(expected: readonly Effect[]): Promise<CallOutcome> {
    const changes = Promise.resolve(expected.filter(changesPath));
    let shown: Examined | undefined;
    let answer: Answer | undefined;
    for (;;) {
      const step = await this.#services.writers.run(changes, this.#signal, () =>
        this.#attempt(shown, answer),
      );
      if ('status' in step) return step;
      const replanned = shown !== undefined && !isSameCall(shown, step);
      const grants = grantsFor({ ...step, inChat: this.#turn.origin.chatId !== undefined }, (grant) =>
        this.#services.permissions.canSave(grant),
      );
      const { approver } = this.#services;
      if (!approver) {
        return this.#refused({
          ...step.ruling,
          reason: `${step.ruling.reason}, and nobody is here to answer. ${howToAllow(grants)}`,
        });
      }

      this.#update({ status: 'waiting' });
      const asking = {
        approval: this.#approvalFor(step, replanned),
        grants,
        ruling: step.ruling,
        decideAgain: () =>
          this.#services.judge.effects(step.tool, step.effects, this.#turn, this.#number).ruling,
        signal: this.#signal,
      };
      answer = await ask(asking, approver, this.#services.permissions);
      if (answer.kind === 'declined') return this.#declined(answer.note);
      shown = step;
    }
  }

  /** Ends the call if it can be ended without the user, and otherwise returns what to ask about. */
  async #attempt(shown: Examined | undefined, answer: Answer | undefined): Promise<CallOutcome | Examined> {
    const call = await this.#examine();
    const { ruling } = call;
    if (ruling.verdict === 'deny') return this.#refused(ruling);
    if (shown && !isSameCall(shown, call)) return call.failure ? this.#error(call.failure) : call;

    const answered = new Set(shown?.ruling.concerns.map(({ key }) => key));
    const approved = answer?.kind === 'allowed' && ruling.concerns.every(({ key }) => answered.has(key));
    if (ruling.verdict === 'ask' && !approved) {
      return call.failure && this.#mayLearnOfFailure(call) ? this.#error(call.failure) : call;
    }
    this.#summary.decider = approved ? answer.decider : toDecider(ruling);
    return call.failure ? this.#error(call.failure) : this.#run(call);
  }

  async #judge(): Promise<JudgedCall> {
    const judged = await this.#services.judge.call(this.#request, this.#turn, this.#number);
    this.#effects = judged.effects;
    this.#summary = { ...this.#summary, action: judged.plan.action };
    return judged;
  }

  async #examine(): Promise<Examined> {
    this.#signal.throwIfAborted();
    const judged = await this.#judge();
    const { tool, plan, ruling } = judged;
    if (ruling.verdict === 'deny' || !tool.prepare) return { ...judged, prepared: {} };
    try {
      const prepared = await this.#timed(
        judged,
        async (signal) => (await tool.prepare?.(plan, { signal })) ?? {},
      );
      this.#preview = prepared.preview;
      // Preparing takes time, in which the settings may have changed.
      return {
        ...judged,
        ...this.#services.judge.effects(tool, plan.effects, this.#turn, this.#number),
        tool,
        prepared,
      };
    } catch (error) {
      if (this.#signal.aborted || error instanceof UnsafePath) throw error;
      this.#preview = undefined;
      return { ...judged, prepared: {}, failure: describeFailure(error, plan.action.subject) };
    }
  }

  /**
   * "That text is not in the file" tells of the file. A model that has not been let into it could
   * read it by such guesses, so then even the failure needs a yes.
   */
  #mayLearnOfFailure({ effects, ruling }: Examined): boolean {
    const { chatId } = this.#turn.origin;
    const isKnown = (path: string): boolean =>
      chatId !== undefined && this.#services.records.hasTouched(chatId, path);
    const files = effects.filter(isPath).filter(({ kind, type }) => kind === 'read' && type === 'file');
    return ruling.concerns.length === 0 && files.every(({ path }) => isKnown(path));
  }

  #approvalFor(
    { plan, ruling, effects, failure }: Examined,
    replanned: boolean,
  ): Parameters<typeof ask>[0]['approval'] {
    const { workspace, chatId } = this.#turn.origin;
    const doomed = failure && `This call will fail, and allowing it only tells the model why:\n${failure}`;
    return {
      callId: this.#request.id,
      chatId,
      workspace,
      tool: this.#request.tool,
      action: plan.action,
      reason: ruling.verdict === 'ask' ? ruling.reason : 'It changed since you last saw it',
      guarded: ruling.concerns.length > 0,
      replanned,
      undo: !failure && effects.some(changesPath) ? 'cannot-be-undone' : 'nothing-to-undo',
      preview: doomed ? { kind: 'text', text: doomed } : this.#preview,
    };
  }

  async #run(call: Examined): Promise<CallOutcome> {
    this.#signal.throwIfAborted();
    this.#update({ status: 'running' });
    const limits = limitsFor(call.args.full_result === true || !call.policy.limit_results);
    const result = await this.#timed(call, async (signal) =>
      call.tool.run(
        { ...call.plan, ...call.prepared },
        {
          signal,
          limits,
          mayShow: (folder, path) => mayShow(call, folder, path),
          askUser: (question, options) => this.#askUser(question, options),
        },
      ),
    );
    this.#turn.untrusted ||= result.untrustedSource !== undefined;
    this.#summary.outcome = result.outcome;
    return { status: 'ok', output: toModelText(limit(result, limits)) };
  }

  /** Counts the time that a step takes, and bounds it. */
  async #timed<Value>(
    { tool, policy }: JudgedCall,
    step: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    if (tool.ownTimeout) return step(this.#signal);
    const { timeout } = policy.executor;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeout * 1000);
    const started = performance.now();
    try {
      return await step(AbortSignal.any([this.#signal, deadline.signal]));
    } catch (error) {
      if (!deadline.signal.aborted) throw error;
      throw new Error(
        `${tool.name} was stopped after ${count(timeout, 'second')} (tools.executor.timeout). Ask for less.`,
      );
    } finally {
      clearTimeout(timer);
      this.#summary.durationMs = (this.#summary.durationMs ?? 0) + performance.now() - started;
    }
  }

  async #askUser(question: string, options: string[]): Promise<string | null> {
    const { approver } = this.#services;
    if (!approver) return null;
    const { workspace, chatId } = this.#turn.origin;
    const prompt = {
      kind: 'question',
      id: newId(),
      callId: this.#request.id,
      chatId,
      workspace,
      question,
      options,
    } as const;
    this.#update({ status: 'waiting' });
    return untilSettled<string | null>(this.#signal, (reply, closed) =>
      approver.ask({ prompt, closed, reply }),
    );
  }

  #update(change: Partial<CallSummary>): void {
    this.#summary = { ...this.#summary, ...change };
    this.#services.records.update(this.#summary, summarise(this.#effects));
    this.#turn.onChange(this.#summary);
  }

  #refused(decider: Decider): CallOutcome {
    this.#summary.decider = toDecider(decider);
    const output = `Refused: ${decider.reason} Do not try to get round this; go on without it, or tell the user.`;
    return { status: 'refused', output, reason: decider.reason };
  }

  #declined(note: string | undefined): CallOutcome {
    const reason = note
      ? `The user declined this call, with this note: ${note}`
      : 'The user declined this call.';
    this.#summary.decider = { by: 'user', label: 'declined', reason };
    const output = note
      ? `Refused: ${reason}`
      : `Refused: ${reason} Do not repeat it; ask what they want instead.`;
    return { status: 'refused', output, reason };
  }

  #error(reason: string): CallOutcome {
    return { status: 'error', output: `Error: ${shorten(reason, 4000)}`, reason };
  }

  #failed(error: unknown): CallOutcome {
    if (error instanceof UnsafePath) return this.#refused(unsafe(error));
    if (!this.#signal.aborted) return this.#error(describeFailure(error, this.#summary.action.subject));
    const reason = `This call was stopped ${this.#summary.status === 'running' ? 'while it ran' : 'before it ran'}.`;
    return { status: 'cancelled', output: `Cancelled: ${reason}`, reason };
  }
}

function toDecider({ by, label, reason, rule }: Decider): Decider {
  return { by, label, reason, rule };
}
