import { UsageError } from '#main/common/errors.ts';
import { shorten } from '#main/common/words.ts';
import { artifactsFolder } from '#main/store/home.ts';
import { locate, UnsafePath } from '#main/workspace/locate.ts';
import { parseArguments } from './arguments.ts';
import { decide, decideTool, type Ruling } from './decide.ts';
import type { Effect } from './effects.ts';
import type { Permissions } from './permissions.ts';
import { placeCommand, usualPlace } from './placement.ts';
import type { Context, GatedTool, Policy } from './policy.ts';
import type { Provenance } from './provenance.ts';
import type { RegisteredTool, Registry } from './registry.ts';
import type { Facilities, Plan, Toolbox } from './tool.ts';
import type { Turn } from './turn.ts';

export interface CallRequest {
  id: string;
  tool: string;
  /** JSON text, as the model wrote it. */
  args: string;
  /** For a question that arises while a call runs: its tool, with a plan for just that. */
  standIn?: RegisteredTool;
}

/** A decision with all that went into it. */
export interface Judgement {
  tool: GatedTool;
  effects: readonly Effect[];
  policy: Policy;
  context: Context;
  ruling: Ruling;
}

export interface JudgedCall extends Judgement {
  tool: RegisteredTool;
  args: Record<string, unknown>;
  plan: Plan;
}

export const unsafe = (error: UnsafePath): Ruling => ({
  verdict: 'deny',
  by: 'boundary',
  label: 'unsafe path',
  reason: error.message,
  concerns: [],
});

/** The first steps of the road, which change nothing: validate, plan, decide. */
export class Judge {
  readonly #registry: Registry;
  readonly #permissions: Permissions;
  readonly #home: string;
  readonly #facilities: Facilities;
  readonly #provenance: Provenance;

  constructor(
    registry: Registry,
    permissions: Permissions,
    home: string,
    facilities: Facilities,
    provenance: Provenance,
  ) {
    this.#registry = registry;
    this.#permissions = permissions;
    this.#home = home;
    this.#facilities = facilities;
    this.#provenance = provenance;
  }

  toolbox({ origin }: Turn): Toolbox {
    return {
      offered: () => {
        const policy = this.#permissions.policyFor(origin.workspace, origin.chatId);
        return this.#registry.allIn(origin.workspace).filter((tool) => !decideTool(tool, policy));
      },
      settled: (signal) => this.#registry.settled(signal),
    };
  }

  /** Decides on the settings of this moment. */
  effects(tool: GatedTool, effects: readonly Effect[], turn: Turn, callsThisTurn: number): Judgement {
    const { policy, context } = this.#circumstances(tool, turn, callsThisTurn);
    return { tool, effects, policy, context, ruling: decide(tool, effects, policy, context) };
  }

  #circumstances(tool: GatedTool, turn: Turn, callsThisTurn: number): Pick<Judgement, 'policy' | 'context'> {
    const { workspace, chatId } = turn.origin;
    const policy = this.#permissions.policyFor(workspace, chatId);
    const context = {
      workspace,
      home: this.#home,
      artifacts: artifactsFolder(this.#home, chatId ?? turn.origin.turnId),
      mode: turn.mode(),
      callsThisTurn,
      untrusted: this.#provenance.isUntrusted(turn),
      drift: this.#permissions.pins.review([tool]).get(tool.name),
    };
    return { policy, context };
  }

  /** For a call that is waiting, whose tool may have gone meanwhile. */
  again({ tool, effects }: JudgedCall, turn: Turn, callsThisTurn: number): Ruling {
    if (this.#registry.find(tool.name, turn.origin.workspace))
      return this.effects(tool, effects, turn, callsThisTurn).ruling;
    return { verdict: 'deny', by: 'settings', label: 'gone', reason: `${tool.name} has gone.`, concerns: [] };
  }

  /** Throws a UsageError for an unknown tool or wrong arguments. */
  async call(request: Omit<CallRequest, 'id'>, turn: Turn, callsThisTurn: number): Promise<JudgedCall> {
    const { workspace } = turn.origin;
    const tool =
      request.standIn ?? (await this.#registry.findWhenReady(request.tool, workspace, turn.signal));
    if (!tool) throw new UsageError(`There is no tool called ${shorten(request.tool, 80)}.`);
    const unplanned = (ruling: Ruling, subject?: string): JudgedCall => {
      const plan = {
        action: { verb: `Call ${tool.name}`, past: `Called ${tool.name}`, subject },
        effects: [],
      };
      return { ...this.effects(tool, [], turn, callsThisTurn), tool, args: {}, plan, ruling };
    };

    // A tool that is Off runs none of its code, and says so whatever the arguments.
    const { policy, context } = this.#circumstances(tool, turn, callsThisTurn);
    const barred = decideTool(tool, policy);
    if (barred) return unplanned(barred);
    const args = parseArguments(tool, request.args);
    let lastPath: string | undefined;
    try {
      const planning = tool.plan(args, {
        ...this.#facilities,
        workspace,
        artifacts: context.artifacts,
        settings: policy,
        chatId: turn.origin.chatId,
        hasSeen: (url) => this.#provenance.hasSeen(turn, url),
        isRefused: (effect) => decide(tool, [effect], policy, context).verdict === 'deny',
        sandbox: () => usualPlace({ policy, context }, this.#facilities.shell),
        placeCommand: (parts, wantsOut) =>
          placeCommand(parts, wantsOut, { tool, policy, context }, this.#facilities.shell),
        locate: (path, options) => locate(workspace, (lastPath = path), options),
      });
      const plan = planning instanceof Promise ? await planning : planning;
      // The settings can have changed only if planning took time.
      const now = plan === planning ? { policy, context } : this.#circumstances(tool, turn, callsThisTurn);
      const { effects } = plan;
      return { ...now, tool, args, plan, effects, ruling: decide(tool, effects, now.policy, now.context) };
    } catch (error) {
      if (error instanceof UnsafePath) return unplanned(unsafe(error), lastPath && shorten(lastPath, 200));
      throw error;
    }
  }
}
