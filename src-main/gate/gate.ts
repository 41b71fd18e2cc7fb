import { newId } from '#main/common/ids.ts';
import { userEnvironment } from '#main/shell/environment.ts';
import type { Store } from '#main/store/store.ts';
import type { Checkpoints } from '#main/workspace/checkpoints/checkpoints.ts';
import type { Explanation } from '#preload/policy.ts';
import type { Approver } from './approver.ts';
import { ResultCache } from './cache.ts';
import { Call, type CallServices } from './call.ts';
import { summarise, type Effect } from './effects.ts';
import { Judge, type CallRequest } from './judge.ts';
import { Lingering } from './lingering.ts';
import type { CallOutcome } from './outcomes.ts';
import { surveyFor } from './oversight.ts';
import { PathQueue } from './path-queue.ts';
import { Permissions } from './permissions.ts';
import { Provenance } from './provenance.ts';
import { Registry, type RegisteredTool } from './registry.ts';
import type { Facilities, Tool } from './tool.ts';
import type { Turn } from './turn.ts';

interface GateParts extends Omit<Facilities, 'secrets'> {
  store: Store;
  checkpoints: Checkpoints;
  approver?: Approver;
}

/** The only way to call a tool, whoever calls it. */
export class Gate {
  readonly registry: Registry;
  readonly permissions: Permissions;
  readonly provenance: Provenance;
  readonly #services: CallServices;
  readonly #underWay = new Map<string, { call: Call; ended: Promise<CallOutcome> }>();

  constructor(tools: readonly Tool[], { store, checkpoints, approver, shell, browser }: GateParts) {
    this.registry = new Registry(tools);
    this.permissions = new Permissions(store);
    this.registry.changed.on(() => this.permissions.changed.emit());
    this.permissions.changed.on(() => this.permissions.pins.review(this.registry.all));
    this.provenance = new Provenance(store.exposure);
    const facilities = { secrets: store.settings, shell, browser };
    this.#services = {
      facilities,
      lingering: new Lingering(),
      judge: new Judge(this.registry, this.permissions, store.home, facilities, this.provenance),
      provenance: this.provenance,
      permissions: this.permissions,
      records: store.records,
      checkpoints,
      cache: new ResultCache(store.home),
      approver,
      writers: new PathQueue(),
    };
  }

  /** The tools that a model may be told of now. */
  offered(turn: Turn): RegisteredTool[] {
    return this.#services.judge.toolbox(turn).offered();
  }

  /** Starts on what a turn's first command would wait for. Whatever fails here fails again there, and is told. */
  anticipateCommands(turn: Turn): void {
    const { judge, facilities } = this.#services;
    const tool = this.offered(turn).find(({ name }) => name === 'execute_command');
    if (!tool) return;
    void Promise.allSettled([
      surveyFor(judge.effects(tool, [], turn, 0)),
      userEnvironment(),
      facilities.shell.sandboxSupport(),
    ]);
  }

  /**
   * Runs calls together, keeping their order where they touch the same path. All are on record by the
   * time this returns, and none has started: a caller's transaction commits before anything runs.
   */
  callAll(requests: readonly CallRequest[], turn: Turn): Promise<(CallOutcome & { id: string })[]> {
    const calls = requests.map((request) => ({
      id: request.id,
      call: new Call(request, turn, this.#services),
    }));
    const outcomes: Promise<CallOutcome & { id: string }>[] = [];
    for (const { id, call } of calls) {
      const ended = this.#see(id, call, [...outcomes]);
      outcomes.push(ended.then((outcome) => ({ id, ...outcome })));
    }
    return Promise.all(outcomes);
  }

  /** One call on its own. `args` is JSON text. */
  call(tool: string, args: string, turn: Turn): Promise<CallOutcome> {
    const id = newId();
    return this.#see(id, new Call({ id, tool, args }, turn, this.#services));
  }

  /** Ends the calls under way and the programs that calls have left running, and sees to what they changed. */
  async close(): Promise<void> {
    for (const { call } of this.#underWay.values()) call.stop();
    await Promise.allSettled(Array.from(this.#underWay.values(), ({ ended }) => ended));
    await this.#services.lingering.close(() => this.#services.facilities.shell.close());
  }

  stop(callId: string): void {
    this.#underWay.get(callId)?.call.stop();
  }

  #see(id: string, call: Call, earlier?: Promise<unknown>[]): Promise<CallOutcome> {
    const ended = call.complete(earlier).finally(() => this.#underWay.delete(id));
    this.#underWay.set(id, { call, ended });
    return ended;
  }

  /** Runs nothing and records nothing. Throws a UsageError for an unknown tool or wrong arguments. */
  async explain(request: Omit<CallRequest, 'id'>, turn: Turn): Promise<Explanation> {
    const { ruling, effects } = await this.#services.judge.call(request, turn, 1);
    return { decision: ruling.verdict, reason: ruling.reason, effects: summarise(effects) };
  }

  /** For what Sluice itself puts before a model: true if the boundary, the rules and the protections agree. */
  permitsUnasked(effect: Effect, turn: Turn): boolean {
    const { ruling } = this.#services.judge.effects({ name: 'sluice', level: 'full' }, [effect], turn, 0);
    return ruling.verdict === 'allow';
  }
}
