// The one road: validate → plan → decide → ask → re-check → checkpoint → run → limit → fence → record.
import * as z from 'zod';
import { unlessAborted } from '#main/common/abort.ts';
import { newId } from '#main/common/ids.ts';
import { firstLine, shorten } from '#main/common/words.ts';
import type { Records } from '#main/store/records.ts';
import { UnsafePath } from '#main/workspace/locate.ts';
import type { CallSummary, Preview } from '#preload/calls.ts';
import type { Decider } from '#preload/policy.ts';
import { untilSettled, type Approver } from './approver.ts';
import { ask, type Answer } from './ask.ts';
import { changesPath, summarise, type Effect } from './effects.ts';
import { describeForApproval, isSameCall, mayLearnOfFailure, type Examined } from './examined.ts';
import { dryRun, execute, warmUp, type Runners } from './execute.ts';
import { describeFailure } from './failures.ts';
import { toModelText, UntrustedError } from './fence.ts';
import { grantsFor, howToAllow } from './grants.ts';
import { isInvented, reachFor } from './hosts.ts';
import { unsafe, type CallRequest, type Judge, type JudgedCall, type Judgement } from './judge.ts';
import { limit, limitsFor } from './limits.ts';
import { cancelled, declined, EndedEarly, failed, refused, type CallOutcome } from './outcomes.ts';
import type { Overseen } from './oversight.ts';
import type { PathQueue } from './path-queue.ts';
import type { Permissions } from './permissions.ts';
import type { Provenance } from './provenance.ts';
import { mayShow, notableVisits } from './screen.ts';
import { Stopwatch } from './stopwatch.ts';
import type { Asker, Plan } from './tool.ts';
import { Turn, type Place } from './turn.ts';

export interface CallServices extends Runners {
  judge: Judge;
  permissions: Permissions;
  provenance: Provenance;
  records: Records;
  approver: Approver | undefined;
  /** Shared by all turns, so that two chats never write one file at once. */
  writers: PathQueue;
}

const toDecider = ({ by, label, reason, rule }: Decider): Decider => ({ by, label, reason, rule });

export class Call {
  readonly #request: CallRequest;
  readonly #turn: Turn;
  readonly #services: CallServices;
  readonly #number: number;
  readonly #stopper = new AbortController();
  readonly #signal: AbortSignal;
  readonly #stopwatch: Stopwatch;
  readonly #summary: CallSummary;
  #effects: readonly Effect[] = [];
  #preview: Preview | undefined;
  #place: Place | undefined;

  /** Puts the call on record at once, so that a crash at any later moment still leaves it a result. */
  constructor(request: CallRequest, turn: Turn, services: CallServices) {
    this.#request = request;
    this.#turn = turn;
    this.#services = services;
    this.#number = ++turn.calls;
    this.#signal = AbortSignal.any([turn.signal, this.#stopper.signal]);
    this.#stopwatch = new Stopwatch(this.#signal);
    const action = { verb: 'Call', past: 'Called', subject: shorten(request.tool, 80) };
    this.#summary = { id: request.id, tool: request.tool, action, status: 'queued' };
    services.records.open(this.#summary, request.args, turn.origin);
    this.#announce();
  }

  stop(): void {
    this.#stopper.abort();
  }

  /** However the call goes, it ends in one outcome and one record. `earlier` are its reply's calls before it. */
  async complete(earlier: Promise<unknown>[] = []): Promise<CallOutcome> {
    const outcome = await this.#takeTurn(earlier).catch((error: unknown) => this.#afterThrow(error));
    this.#place?.leave();
    const { status, output, images, reason = '' } = outcome;
    const wasTurnedBack = status === 'refused' && this.#summary.status === 'running';
    if (status === 'error' || wasTurnedBack) this.#summary.outcome = firstLine(reason, 160);
    Object.assign(this.#summary, { status, durationMs: this.#stopwatch.elapsedMs });
    this.#services.records.update(this.#summary, summarise(this.#effects), {
      output,
      images,
      preview: this.#preview,
    });
    this.#announce();
    return outcome;
  }

  #takeTurn(earlier: Promise<unknown>[]): Promise<CallOutcome> {
    // This first look only finds the call's place in line. Earlier calls may yet change what it sees.
    const firstLook = this.#judge();
    const effects = firstLook
      .then(
        (judged) => (judged.ruling.verdict === 'deny' ? [] : judged.effects),
        () => [],
      )
      .finally(() => this.#announce());
    return this.#turn.order.run(effects, this.#signal, async () => {
      if ((await firstLook.catch(() => undefined))?.plan.waitsForEarlier)
        await unlessAborted(Promise.all(earlier), this.#signal);
      // An earlier call may be about to bring in untrusted content, which changes how a made-up URL is decided.
      for (const call of (await effects).some(isInvented) ? earlier : []) {
        if (!this.#services.provenance.isUntrusted(this.#turn)) await unlessAborted(call, this.#signal);
      }
      return this.#pass(await effects);
    });
  }

  /** Each answer leads round the loop again, which is the re-check: what runs is what was shown. */
  async #pass(expected: readonly Effect[]): Promise<CallOutcome> {
    const { writers, approver, permissions } = this.#services;
    const { workspace, chatId } = this.#turn.origin;
    const changes = Promise.resolve(
      expected.filter((effect) => effect.kind === 'git' || changesPath(effect)),
    );
    this.#place = this.#turn.lineUp();
    let shown: Examined | undefined;
    let answer: Answer | undefined;
    for (;;) {
      const step = await writers.run(changes, this.#signal, () => this.#attempt(shown, answer));
      if ('status' in step) return step;
      const { ruling } = step;
      const grants = grantsFor({ ...step, inChat: chatId !== undefined }, (grant) =>
        permissions.canSave(grant),
      );
      if (!approver) {
        return this.#refuse({
          ...ruling,
          reason: `${ruling.reason}, and nobody is here to answer. ${howToAllow(grants, step)}`,
        });
      }

      const replanned = shown !== undefined && !isSameCall(shown, step);
      const approval = {
        callId: this.#request.id,
        chatId,
        workspace,
        canDryRun: await warmUp(step, this.#services),
        ...describeForApproval(step, replanned),
      };
      await unlessAborted(this.#place.ahead, this.#signal);
      this.#enter('waiting');
      const decideAgain = (): Judgement['ruling'] =>
        this.#services.judge.again(step, this.#turn, this.#number);
      answer = await ask(
        {
          approval,
          grants,
          ruling,
          decideAgain,
          dryRun: (signal) => dryRun(step, this.#services, signal),
          signal: this.#signal,
        },
        approver,
        permissions,
      );
      if (answer.kind === 'declined') {
        const outcome = declined(answer.note);
        this.#summary.decider = { by: 'user', answer: 'cancel', label: 'declined', reason: outcome.reason };
        return outcome;
      }
      shown = step;
    }
  }

  /** Ends the call if it can be ended without the user, and otherwise returns what to ask about. */
  async #attempt(shown: Examined | undefined, answer: Answer | undefined): Promise<CallOutcome | Examined> {
    const call = await this.#examine();
    const { ruling, failure } = call;
    if (ruling.verdict === 'deny') return this.#refuse(ruling);
    if (shown && !isSameCall(shown, call)) return failure && this.#mayLearn(call) ? failed(failure) : call;

    const answered = new Set(shown?.ruling.concerns.map(({ key }) => key));
    const approved = answer?.kind === 'allowed' && ruling.concerns.every(({ key }) => answered.has(key));
    if (ruling.verdict === 'ask' && !approved)
      return failure && this.#mayLearn(call) ? failed(failure) : call;
    this.#summary.decider = approved ? answer.decider : toDecider(ruling);
    return failure ? failed(failure) : this.#run(call);
  }

  async #judge(): Promise<JudgedCall> {
    const judged = await this.#services.judge.call(this.#request, this.#turn, this.#number);
    this.#effects = judged.effects;
    this.#summary.action = judged.plan.action;
    return judged;
  }

  #decide({ tool }: JudgedCall, effects: readonly Effect[]): Judgement {
    return this.#services.judge.effects(tool, effects, this.#turn, this.#number);
  }

  async #examine(): Promise<Examined> {
    this.#signal.throwIfAborted();
    const judged = await this.#judge();
    const { tool, plan, ruling } = judged;
    this.#preview = undefined;
    if (ruling.verdict === 'deny' || !tool.prepare) return { ...judged, prepared: {} };
    try {
      const prepared =
        (await this.#stopwatch.time(judged, (signal) => tool.prepare?.(plan, { signal }))) ?? {};
      this.#preview = prepared.preview;
      this.#effects = [
        ...plan.effects,
        ...(prepared.visits ? await notableVisits(judged, prepared.visits) : []),
      ];
      // Preparing also takes time, in which the settings may have changed.
      return { ...judged, ...this.#decide(judged, this.#effects), tool, prepared };
    } catch (error) {
      if (this.#signal.aborted || error instanceof UnsafePath) throw error;
      return { ...judged, prepared: {}, failure: describeFailure(error, plan.action.subject) };
    }
  }

  #mayLearn(call: Examined): boolean {
    const { chatId } = this.#turn.origin;
    const isKnown = (path: string): boolean =>
      chatId !== undefined && this.#services.records.hasTouched(chatId, path);
    return call.ruling.verdict === 'allow' || mayLearnOfFailure(call, isKnown);
  }

  async #run(call: Examined): Promise<CallOutcome> {
    this.#signal.throwIfAborted();
    this.#enter('running');
    const { origin } = this.#turn;
    const limits = limitsFor(call.args.full_result === true || !call.policy.limit_results);
    const { provenance } = this.#services;
    const followUp: Overseen['followUp'] = (id, plan, preview, signal) =>
      this.#stopwatch.pause(this.#followUp(call, id, { plan, preview, signal }));
    provenance.beforeRun(this.#turn, call);
    const result = await execute(call, this.#services, {
      callId: this.#request.id,
      signal: this.#signal,
      stopwatch: this.#stopwatch,
      followUp,
      context: {
        ...this.#services.facilities,
        toolbox: this.#services.judge.toolbox(this.#turn),
        origin,
        limits,
        reuse: call.policy.cache,
        mayShow: (folder, path) => mayShow(call, folder, path),
        askUser: (...asked) => this.#stopwatch.pause(this.#askUser(...asked)),
        reach: reachFor(call.effects, followUp, this.#signal),
        rulingOn: (effect) => this.#services.judge.effects(call.tool, [effect], this.#turn, 0).ruling,
        after: (seconds, expire) => this.#stopwatch.after(seconds, expire),
        progress: (live) => this.#turn.onChange({ ...this.#summary, live }),
      },
    });
    this.#summary.outcome = result.outcome;
    this.#summary.sources = result.sources;
    const limited = limit(result, limits);
    provenance.afterRun(this.#turn, call, limited);
    const status = result.cutOff === undefined ? 'ok' : this.#signal.aborted ? 'cancelled' : 'error';
    return {
      status,
      output: toModelText(limited),
      images: result.images,
      loads: result.loads,
      reason: result.cutOff,
    };
  }

  #followUp(
    { tool }: Examined,
    id: string,
    { plan, preview, signal }: { plan: Plan; preview: Preview; signal: AbortSignal },
  ): Promise<CallOutcome> {
    const steps = { plan: () => plan, prepare: () => ({ preview }), run: () => ({ output: 'Allowed.' }) };
    const turn = new Turn({ ...this.#turn.origin, mode: this.#turn.mode, signal });
    turn.untrusted = this.#turn.untrusted;
    const standIn = { ...tool, ...steps, schema: z.object({}) };
    return new Call({ id, tool: tool.name, args: '{}', standIn }, turn, this.#services).complete();
  }

  async #askUser(question: string, options: string[], from?: Asker): Promise<string | null> {
    const { approver } = this.#services;
    if (!approver) return null;
    const { workspace, chatId } = this.#turn.origin;
    const prompt = {
      kind: 'question',
      id: newId(),
      callId: this.#request.id,
      chatId,
      workspace,
      asker: from?.name,
      question,
      options,
    } as const;
    this.#enter('waiting');
    const signal = from ? AbortSignal.any([this.#signal, from.signal]) : this.#signal;
    try {
      const answer = await untilSettled<string | null>(signal, (reply, closed) =>
        approver.ask({ prompt, closed, reply }),
      );
      // A choice among the model's options is the model's own text.
      if (answer && !options.includes(answer)) this.#services.provenance.hear(chatId, answer);
      return answer;
    } finally {
      if (from && this.#summary.status === 'waiting') this.#enter('running');
    }
  }

  #enter(status: CallSummary['status']): void {
    this.#place?.leave();
    this.#summary.status = status;
    this.#services.records.update(this.#summary, summarise(this.#effects));
    this.#announce();
  }

  #announce(): void {
    this.#turn.onChange({ ...this.#summary });
  }

  #refuse(decider: Decider): CallOutcome {
    this.#summary.decider = toDecider(decider);
    return refused(decider);
  }

  #afterThrow(error: unknown): CallOutcome {
    if (error instanceof UnsafePath) return this.#refuse(unsafe(error));
    if (this.#signal.aborted) return cancelled(this.#summary.status === 'running');
    if (error instanceof UntrustedError) this.#services.provenance.markUntrusted(this.#turn);
    if (error instanceof UntrustedError || error instanceof EndedEarly) return error.outcome;
    return failed(describeFailure(error, this.#summary.action.subject));
  }
}
