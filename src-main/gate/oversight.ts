// What the gate does around a program that it has allowed to run: confine it, answer for its connections,
// keep what it changed, and put to the user any protected file that it made.
import { basename, dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { newId } from '#main/common/ids.ts';
import { count } from '#main/common/words.ts';
import type { Destination } from '#main/net/proxy.ts';
import type { Confinement } from '#main/shell/sandbox/sandbox.ts';
import type { PathChange, PathState } from '#main/store/changes.ts';
import type { CallOrigin } from '#main/store/records.ts';
import type { Recorded, Survey } from '#main/workspace/baseline/baseline.worker.ts';
import { baselines } from '#main/workspace/baseline/baselines.ts';
import { MISSING } from '#main/workspace/checkpoints/capture.ts';
import {
  checkpointWorker,
  MAX_CALL_PATHS,
  type Checkpoints,
} from '#main/workspace/checkpoints/checkpoints.ts';
import { commonGitFolder, controlPaths, riskyFiles } from '#main/workspace/git-folders.ts';
import { peek } from '#main/workspace/locate.ts';
import { isInside, show } from '#main/workspace/paths.ts';
import type { Preview } from '#preload/calls.ts';
import { gitFoldersOf, interestOf, locationOf, restrictionTest, wallsFor } from './confinement.ts';
import { writes } from './effects.ts';
import type { Examined } from './examined.ts';
import type { Judgement } from './judge.ts';
import type { CallOutcome } from './outcomes.ts';
import type { Plan } from './tool.ts';

const LOOK_EVERY_MS = 2000;
const MAX_NAMED = 5;
const MAX_DIFFS = 50;
const CONNECTING = {
  outlook: 'what it sends cannot be taken back',
  allow: 'for this command',
  cancel: 'refuse it',
};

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

const controlsIn = (workspace: string, survey: Survey): string[] =>
  [...gitFoldersOf(workspace, survey).values()].flatMap(controlPaths);

/** The same for a repository that was moved, and for a file that the user's own git replaced. */
const identify = (path: string): string => `${peek(dirname(path))?.ino} ${basename(path)}`;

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
  /** Git's control files that the sandbox guards, or that the user has kept. */
  readonly #controls: Set<string>;
  #since = Date.now();

  static async begin(overseen: Overseen): Promise<Oversight> {
    const survey = await surveyFor(overseen.call, overseen.callId);
    try {
      return new Oversight(overseen, survey);
    } catch (error) {
      const { home, workspace } = overseen.call.context;
      await baselines('collect', {
        home,
        workspace,
        record: overseen.callId,
        store: overseen.checkpoints.store,
        stop: true,
      });
      throw error;
    }
  }

  private constructor(overseen: Overseen, survey: Survey) {
    this.#overseen = overseen;
    this.#isComplete = survey.isComplete;
    this.#controls = new Set(
      overseen.sandboxed ? controlsIn(overseen.origin.workspace, survey).map(identify) : [],
    );
    if (overseen.sandboxed)
      this.confinement = { ...wallsFor(overseen.call, survey), mayConnect: (to) => this.#mayConnect(to) };
  }

  /** Call when the tool has returned or thrown. Returns what the model should know. */
  async finish(isLingering: boolean, signal: AbortSignal): Promise<string> {
    const { callId, origin, checkpoints } = this.#overseen;
    const watchesOn = isLingering && this.#overseen.sandboxed;
    if (!isLingering) this.#ended.abort();
    const recorded = await this.#collect({ stop: !watchesOn, store: checkpoints.store });
    const planted = await this.#plantedIn(recorded, 'any');
    const plantedPaths = new Set(planted.map(({ path }) => path));
    const changes = recorded.changes.filter(({ path }) => !plantedPaths.has(path));

    const tooMany = changes.length > MAX_CALL_PATHS;
    if (changes.length > 0 && !tooMany) await checkpoints.keep(callId, origin, changes);
    const unkept = changes
      .filter(({ before, after }) => [before.type, after.type].includes('unknown'))
      .map(({ path }) => path);
    const lost = [...recorded.uncovered, ...unkept].map((path) => show(origin.workspace, path));
    if (tooMany) this.#remarks.add(`It changed ${count(changes.length, 'path')}, too many to be undone.`);
    else if (lost.length > 0) this.#remarks.add(`Undo does not cover ${list(lost)}.`);
    if (!this.#isComplete) this.#remarks.add('The workspace is too large for undo to cover all of it.');
    await this.#review(planted, signal, 'revert');
    return [...this.#remarks].join(' ');
  }

  /** Goes on watching a program that outlives its call. Its changes are not kept: the user's are among them. */
  async follow(lingering: Promise<void>, closing: AbortSignal): Promise<void> {
    void lingering.then(() => this.#ended.abort());
    const { signal } = this.#ended;
    for (let stop = !this.#overseen.sandboxed; !stop;) {
      await setTimeout(LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
      stop = signal.aborted;
      const recorded = await this.#collect({
        stop,
        store: this.#overseen.checkpoints.store,
        onlyOfInterest: true,
      });
      await this.#review(await this.#plantedIn(recorded, 'new'), closing, 'leave');
    }
  }

  async #collect(options: { stop: boolean; store: string; onlyOfInterest?: boolean }): Promise<Recorded> {
    const { callId, call, checkpoints } = this.#overseen;
    const { home, workspace } = call.context;
    const [since, now] = [this.#since, Date.now()];
    const recorded = await baselines('collect', { home, workspace, record: callId, ...options });
    this.#since = now;
    return { ...recorded, changes: checkpoints.withoutOthers(recorded.changes, since) };
  }

  /** Mounts can guard only what exists, so a protected file that is new, or whose folder was swapped, gets through. */
  async #plantedIn(recorded: Recorded, which: 'any' | 'new'): Promise<PathChange[]> {
    const { call, sandboxed, origin, checkpoints } = this.#overseen;
    if (!sandboxed) return [];
    const isRestricted = restrictionTest(call);
    const found = new Set(recorded.found.map(({ path }) => path));
    const nameAndContent = (path: string, state: PathState): string =>
      `${basename(path)} ${JSON.stringify(state)}`;
    const isProtected = (path: string): boolean =>
      isRestricted(writes({ ...locationOf(path, origin.workspace), hardLinked: false }));
    const inTree = recorded.changes
      .filter(
        ({ path, before, after }) =>
          found.has(path) && after.type !== 'folder' && (which === 'any' || before.type === 'missing'),
      )
      // A sound pointer leads to a git folder, which is looked at below.
      .filter(({ path }) => isProtected(path) && !(basename(path) === '.git' && commonGitFolder(path)));
    const gone = inTree.length > 0 ? recorded.changes.filter(({ after }) => after.type === 'missing') : [];
    const wasMoved = ({ path, after }: PathChange): boolean =>
      gone.some(
        (old) =>
          nameAndContent(old.path, old.before) === nameAndContent(path, after) && isProtected(old.path),
      );

    const isNew = (path: string): boolean => !this.#controls.has(identify(path));
    const isWritable = (path: string): boolean =>
      this.confinement?.writable.some((folder) => isInside(folder, path)) ?? false;
    const paths = controlsIn(origin.workspace, recorded)
      .filter(isNew)
      .filter(isWritable)
      .flatMap(riskyFiles)
      .filter(isNew);
    const states =
      paths.length > 0 ? await checkpointWorker('capture', { store: checkpoints.store, paths }) : [];
    return [
      ...inTree.filter((change) => !wasMoved(change)),
      ...paths.map((path, index) => ({ path, before: MISSING, after: states[index] ?? MISSING })),
    ];
  }

  async #review(planted: PathChange[], signal: AbortSignal, ifUnanswered: 'revert' | 'leave'): Promise<void> {
    if (planted.length === 0) return;
    const { origin, checkpoints, name } = this.#overseen;
    const files = planted.map(({ path }) => ({ ...locationOf(path, origin.workspace), path }));
    const names = list(files.map(({ shown }) => shown));
    const diffs = planted
      .slice(0, MAX_DIFFS)
      .map(({ path, before, after }) => checkpoints.diff(show(origin.workspace, path), before, after));
    const [it, itIs] = files.length > 1 ? ['them', 'they are'] : ['it', 'it is'];
    const plan = {
      action: { verb: 'Keep', past: 'Kept', subject: `${names}, made by ${name}` },
      effects: files.map(writes),
      wording: {
        outlook: `${itIs} written already, and Cancel reverts ${it}`,
        allow: `keep ${it}`,
        cancel: `revert ${it}`,
      },
    };
    const id = newId();
    const { status } = await this.#overseen.followUp(
      id,
      plan,
      { kind: 'diff', files: await Promise.all(diffs) },
      signal,
    );
    // Beside a long-running program the file may well be the user's own, so silence must not delete it.
    if (status === 'ok' || (status === 'cancelled' && ifUnanswered === 'leave')) {
      for (const { path } of planted) this.#controls.add(identify(path));
      return checkpoints.keep(
        id,
        origin,
        planted.filter(({ path }) => !/[\\/]\.git[\\/]/.test(path)),
      );
    }
    await checkpoints.keepUndone(id, origin, planted);
    this.#remarks.add(
      `It wrote ${names}, which is protected. The user did not keep that, so it was reverted.`,
    );
  }

  #mayConnect({ host, port, local }: Destination): Promise<boolean> {
    // Every service on this machine shares one name, so there the port is part of the question.
    const target = local ? `${host}:${port}` : host;
    const ask = async (): Promise<boolean> => {
      const action = { verb: 'Connect to', past: 'Connected to', subject: target };
      const effect = {
        kind: 'host',
        host,
        local,
        invented: false,
        fromSandbox: true,
        ...(local && { port }),
      } as const;
      const preview = {
        kind: 'text',
        text: `${this.#overseen.name}\nwants to connect to ${host}, port ${port}, and is waiting.`,
      } as const;
      const { status, reason } = await this.#overseen.followUp(
        newId(),
        { action, effects: [effect], wording: CONNECTING },
        preview,
        this.#ended.signal,
      );
      if (status === 'refused') this.#remarks.add(`The sandbox refused a connection to ${target}: ${reason}`);
      return status === 'ok';
    };
    const answer = this.#answers.get(target) ?? ask();
    this.#answers.set(target, answer);
    return answer;
  }
}
