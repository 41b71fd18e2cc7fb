// What the gate does around a program that it has allowed to run: confine it, answer for its connections,
// keep what it changed, and put to the user any protected file that it made.
import { setTimeout } from 'node:timers/promises';
import { newId } from '#main/common/ids.ts';
import { count } from '#main/common/words.ts';
import type { Destination } from '#main/net/proxy.ts';
import type { Confinement } from '#main/shell/sandbox/sandbox.ts';
import type { PathChange } from '#main/store/changes.ts';
import type { CallOrigin } from '#main/store/records.ts';
import type { Recorded, Survey } from '#main/workspace/baseline/baseline.worker.ts';
import { baselines } from '#main/workspace/baseline/baselines.ts';
import { MAX_CALL_PATHS, type Checkpoints } from '#main/workspace/checkpoints/checkpoints.ts';
import type { Location } from '#main/workspace/locate.ts';
import { show } from '#main/workspace/paths.ts';
import type { Preview } from '#preload/calls.ts';
import { interestOf, locationOf, wallsFor } from './confinement.ts';
import { writes } from './effects.ts';
import type { Examined } from './examined.ts';
import type { Judgement } from './judge.ts';
import type { CallOutcome } from './outcomes.ts';
import { PlantedFiles } from './planted.ts';
import type { Plan } from './tool.ts';

const LOOK_EVERY_MS = 2000;
const MAX_NAMED = 5;
const MAX_DIFFS = 50;

export interface Overseen {
  callId: string;
  origin: CallOrigin;
  call: Examined;
  sandboxed: boolean;
  /** Who wants things, for the strip: "npm install". */
  name: string;
  checkpoints: Checkpoints;
  /** Sends a question that arose while the call ran down the same road, as a call of its own. */
  followUp: (id: string, plan: Plan, preview: Preview, signal: AbortSignal) => Promise<CallOutcome>;
}

function list(names: string[]): string {
  const more = names.length - MAX_NAMED;
  return names.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${count(more, 'other')}` : '');
}

function planToKeep(files: Location[], maker: string): Plan {
  const [it, itIs] = files.length > 1 ? ['them', 'they are'] : ['it', 'it is'];
  return {
    action: {
      verb: 'Keep',
      past: 'Kept',
      subject: `${list(files.map(({ shown }) => shown))}, made by ${maker}`,
    },
    effects: files.map(writes),
    wording: {
      outlook: `${itIs} written already, and Cancel reverts ${it}`,
      allow: `keep ${it}`,
      cancel: `revert ${it}`,
    },
  };
}

function planToConnect({ host, port, local }: Destination, target: string): Plan {
  return {
    action: { verb: 'Connect to', past: 'Connected to', subject: target },
    effects: [{ kind: 'host', host, local, invented: false, fromSandbox: true, ...(local && { port }) }],
    wording: {
      outlook: 'what it sends cannot be taken back',
      allow: 'for this command',
      cancel: 'refuse it',
    },
  };
}

function abandonRecording({ call, callId }: Overseen): Promise<void> {
  const { home, workspace } = call.context;
  return baselines('abandon', { home, workspace, record: callId });
}

export function surveyFor(call: Judgement, record?: string): Promise<Survey> {
  const { home, workspace } = call.context;
  return baselines('survey', { home, workspace, interest: interestOf(call), record });
}

export class Oversight {
  readonly confinement: Confinement | undefined;
  readonly #overseen: Overseen;
  readonly #isComplete: boolean;
  readonly #ended = new AbortController();
  readonly #answers = new Map<string, Promise<boolean>>();
  readonly #remarks = new Set<string>();
  readonly #planted: PlantedFiles | undefined;
  #since = Date.now();

  static async begin(overseen: Overseen): Promise<Oversight> {
    const survey = await surveyFor(overseen.call, overseen.callId);
    try {
      return new Oversight(overseen, survey);
    } catch (error) {
      await abandonRecording(overseen);
      throw error;
    }
  }

  private constructor(overseen: Overseen, survey: Survey) {
    this.#overseen = overseen;
    this.#isComplete = survey.isComplete;
    if (!overseen.sandboxed) return;
    this.confinement = { ...wallsFor(overseen.call, survey), mayConnect: (to) => this.#mayConnect(to) };
    this.#planted = new PlantedFiles(overseen.call, survey, this.confinement.writable);
  }

  /** Call when the tool has returned or thrown. Returns what the model should know. */
  async finish(isLingering: boolean, signal: AbortSignal): Promise<string> {
    if (!isLingering) this.#ended.abort();
    const recorded = await this.#collect({ stop: !(isLingering && this.#planted) });
    const planted = (await this.#planted?.find(recorded, 'any', this.#overseen.checkpoints.store)) ?? [];
    const plantedPaths = new Set(planted.map(({ path }) => path));
    await this.#keep(
      recorded.changes.filter(({ path }) => !plantedPaths.has(path)),
      recorded.uncovered,
    );
    await this.#review(planted, signal, 'revert');
    return [...this.#remarks].join(' ');
  }

  /** Goes on watching a program that outlives its call. Its changes are not kept: the user's are among them. */
  async follow(lingering: Promise<void>, closing: AbortSignal): Promise<void> {
    void lingering.then(() => this.#ended.abort());
    if (!this.#planted) return;
    const { signal } = this.#ended;
    try {
      for (let stop = false; !stop;) {
        await setTimeout(LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
        stop = signal.aborted;
        const recorded = await this.#collect({ stop, onlyOfInterest: true });
        const planted = await this.#planted.find(recorded, 'new', this.#overseen.checkpoints.store);
        await this.#review(planted, closing, 'leave');
      }
    } catch (error) {
      await abandonRecording(this.#overseen);
      throw error;
    }
  }

  async #collect(options: { stop: boolean; onlyOfInterest?: boolean }): Promise<Recorded> {
    const { callId, call, checkpoints } = this.#overseen;
    const { home, workspace } = call.context;
    const [since, now] = [this.#since, Date.now()];
    try {
      const request = { home, workspace, record: callId, store: checkpoints.store, ...options };
      const recorded = await baselines('collect', request);
      this.#since = now;
      return { ...recorded, changes: checkpoints.withoutOthers(recorded.changes, since) };
    } catch (error) {
      if (options.stop) await abandonRecording(this.#overseen);
      throw error;
    }
  }

  /** Makes the checkpoint, and remarks on what it lacks. */
  async #keep(changes: PathChange[], uncovered: string[]): Promise<void> {
    const { callId, origin, checkpoints } = this.#overseen;
    if (!this.#isComplete) this.#remarks.add('The workspace is too large for undo to cover all of it.');
    if (changes.length > MAX_CALL_PATHS) {
      this.#remarks.add(`It changed ${count(changes.length, 'path')}, too many to be undone.`);
      return;
    }
    if (changes.length > 0) await checkpoints.keep(callId, origin, changes);
    const uncopied = changes.filter(
      ({ before, after }) => before.type === 'unknown' || after.type === 'unknown',
    );
    const lost = [...uncovered, ...uncopied.map(({ path }) => path)].map((path) =>
      show(origin.workspace, path),
    );
    if (lost.length > 0) this.#remarks.add(`Undo does not cover ${list(lost)}.`);
  }

  async #review(planted: PathChange[], signal: AbortSignal, ifUnanswered: 'revert' | 'leave'): Promise<void> {
    if (planted.length === 0) return;
    const { origin, checkpoints, name, followUp } = this.#overseen;
    const files = planted.map(({ path }) => ({ ...locationOf(path, origin.workspace), path }));
    const diffs = planted
      .slice(0, MAX_DIFFS)
      .map(({ path, before, after }) => checkpoints.diff(show(origin.workspace, path), before, after));
    const id = newId();
    const preview: Preview = { kind: 'diff', files: await Promise.all(diffs) };
    const { status } = await followUp(id, planToKeep(files, name), preview, signal);
    // Beside a long-running program the file may well be the user's own, so silence must not delete it.
    if (status === 'ok' || (status === 'cancelled' && ifUnanswered === 'leave')) {
      this.#planted?.accept(planted.map(({ path }) => path));
      const outsideGit = planted.filter(({ path }) => !/[\\/]\.git[\\/]/.test(path));
      return checkpoints.keep(id, origin, outsideGit);
    }
    await checkpoints.keepUndone(id, origin, planted);
    const names = list(files.map(({ shown }) => shown));
    this.#remarks.add(
      `It wrote ${names}, which is protected. The user did not keep that, so it was reverted.`,
    );
  }

  #mayConnect(destination: Destination): Promise<boolean> {
    const { host, port, local } = destination;
    // Every service on this machine shares one name, so there the port is part of the question.
    const target = local ? `${host}:${port}` : host;
    const answer = this.#answers.get(target) ?? this.#askToConnect(destination, target);
    this.#answers.set(target, answer);
    return answer;
  }

  async #askToConnect(destination: Destination, target: string): Promise<boolean> {
    const { name, followUp } = this.#overseen;
    const text = `${name}\nwants to connect to ${destination.host}, port ${destination.port}, and is waiting.`;
    const plan = planToConnect(destination, target);
    const { status, reason } = await followUp(newId(), plan, { kind: 'text', text }, this.#ended.signal);
    if (status === 'refused') this.#remarks.add(`The sandbox refused a connection to ${target}: ${reason}`);
    return status === 'ok';
  }
}
