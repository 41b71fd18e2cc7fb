import type * as z from 'zod';
import type { Route } from '#main/net/route.ts';
import type { Program } from '#main/shell/launch.ts';
import type { Confinement } from '#main/shell/sandbox/sandbox.ts';
import type { Shell } from '#main/shell/shell.ts';
import type { Definition } from '#main/store/pins.ts';
import type { CallOrigin } from '#main/store/records.ts';
import type { SettingsStore } from '#main/store/settings.ts';
import type { LocateOptions, Location } from '#main/workspace/locate.ts';
import type { Action, Preview, ResultImage } from '#preload/calls.ts';
import type { CommandPart } from '#preload/commands.ts';
import type { Category, Level } from '#preload/policy.ts';
import type { Wording } from '#preload/prompts.ts';
import type { Source } from '#preload/web.ts';
import type { Browser } from './browser.ts';
import type { Ruling } from './decide.ts';
import type { Effect, PathEffect } from './effects.ts';
import type { Limits } from './limits.ts';
import type { Placement, Where } from './placement.ts';
import type { Policy } from './policy.ts';
import type { RegisteredTool } from './registry.ts';

/** What tools work with that outlives a call. */
export interface Facilities {
  shell: Shell;
  /** Only where there is a window. */
  browser?: Browser;
  secrets: Pick<SettingsStore, 'secret' | 'hasSecret'>;
}

export interface PlanContext extends Facilities {
  settings: Policy;
  chatId: string | undefined;
  /** Whether someone other than the model gave this very URL. */
  hasSeen: (url: string) => boolean;
  /** Whether a call with this effect would be denied, for a tool that has other ways. */
  isRefused: (effect: Effect) => boolean;
  /** Whether a program would run in the sandbox. */
  sandbox: () => Promise<Where>;
  /** The effects of a command line, in the sandbox or out of it as the settings and the machine have it. */
  placeCommand: (parts: readonly CommandPart[], wantsOut: boolean) => Promise<Placement>;
  /** Real paths: the workspace, and the caller's own folder for files that are no part of it. */
  workspace: string;
  artifacts: string;
  /** Resolves a path as the model wrote it. List it among the effects before using it. */
  locate: (path: string, options?: LocateOptions) => Location;
}

export interface Plan {
  action: Action;
  effects: Effect[];
  wording?: Wording;
  /** It builds on what the earlier calls of its reply do, so it is planned again once they have ended. */
  waitsForEarlier?: boolean;
  /** It starts a program that may do more than `effects` say, which the gate therefore oversees. */
  program?: { sandboxed: boolean; background: boolean };
  /**
   * The result depends only on the paths in `effects`, and checking them is cheaper than the work:
   * on each `entry` itself, or on the whole `tree` of files below it that are not ignored.
   */
  reusable?: 'entry' | 'tree';
}

export interface Prepared {
  preview?: Preview;
  /** What the preview was made from. If it differs after the user has answered, the call asks again. */
  basis?: Buffer;
  /** What a dry run would start. */
  rehearsal?: { program: Program; timeoutMs: number };
  /** The paths that it turns out to touch, folders before their content. Each is decided, and checkpointed. */
  visits?: PathEffect[];
}

/** Someone other than the model, who may withdraw the question. */
export interface Asker {
  name: string;
  signal: AbortSignal;
}

/** The other tools, as they stand for the caller. */
export interface Toolbox {
  offered(): RegisteredTool[];
  /** Waits for the servers that are still connecting. */
  settled(signal: AbortSignal): Promise<void>;
}

export interface RunContext extends Facilities {
  toolbox: Toolbox;
  origin: CallOrigin;
  /** For a plan with a sandboxed `program`. */
  confinement: Confinement | undefined;
  /** Shows the user the end of the output so far. */
  progress: (text: string) => void;
  /** A timer that stands still while the user is being asked. Returns the function that cancels it. */
  after: (seconds: number, expire: () => void) => () => void;
  signal: AbortSignal;
  limits: Limits;
  /** `tools.cache`: earlier work may be reused. */
  reuse: boolean;
  /** Whether a tool that walks a folder may show this file of it, given by its path below the folder. */
  mayShow: (folder: Location, path: string) => boolean;
  /**
   * Call before each request, redirect or navigation. A host that was not planned, or that proves to be private,
   * goes through the gate; a refusal is thrown, and ends the call. Connect only as the route says.
   * `resolvesItself` is for a program that makes its own connection, and `steered` for a request that the model
   * may have put it up to.
   */
  reach: (url: URL, options?: { resolvesItself?: boolean; steered?: boolean }) => Promise<Route>;
  /** How this tool would be decided with that effect, on the settings of the moment. Outlives the call. */
  rulingOn: (effect: Effect) => Ruling;
  /** Null if the user declines, or there is no user. */
  askUser: (question: string, options: string[], from?: Asker) => Promise<string | null>;
}

export interface Result {
  /** For the model. The pipeline caps it. */
  output: string;
  images?: ResultImage[];
  /** Why it did not finish, when what it gave so far is still worth having. */
  cutOff?: string;
  /** Settles when the last process that it left running has ended. */
  lingering?: Promise<void>;
  /** Sluice's own words after the output, such as how to read on. Never cut or fenced. */
  notice?: string;
  /** A few words for the call's row: "3 matches". */
  outcome?: string;
  /** Tools whose schemas are to join the model's next request. */
  loads?: string[];
  /** Where the output came from, if someone other than the user may have written it. */
  untrustedSource?: string;
  /** The model may have put words into the output, so no URL in it counts as seen. */
  mayEcho?: boolean;
  /** Shown as links under the call. */
  sources?: Source[];
}

/** What the gate and the catalog know of a tool without calling it. */
export interface ToolTraits {
  name: string;
  category: Category;
  /** The MCP server or the plugin that it comes from. */
  group?: string;
  /** What an outside tool says of itself. Shown, and never trusted. */
  hint?: string;
  /** What a grant to an outside tool is pinned to. */
  definition?: Definition;
  /** The only workspace in which it exists. */
  workspace?: string;
  /** The model reads this on every request, so each word costs. */
  description: string;
  /** On a fresh install. */
  level: Level;
  /** Its schema starts every turn. The others wait to be found by `search_tools`. */
  core?: boolean;
  /** Which kind of work it is, for presets. */
  preset?: 'read' | 'write' | 'delete' | 'command';
  /** Its result may be cut, so it also takes `full_result`. */
  longResult?: boolean;
  /** It limits its own time, and `tools.executor.timeout` does not apply. */
  ownTimeout?: boolean;
}

export interface Tool<
  Schema extends z.ZodObject = z.ZodObject,
  Planned extends Plan = Plan,
  Ready = Prepared,
> extends ToolTraits {
  schema: Schema;
  /** An outside tool's JSON Schema, which stands in for `schema`. */
  inputSchema?: Record<string, unknown>;
  /** Says what the call would touch. Looks at names only: nothing has been decided yet. */
  plan(args: z.output<Schema>, context: PlanContext): Planned | Promise<Planned>;
  /** Reads what the preview needs. Changes nothing, and runs only if the call is not denied. */
  prepare?(plan: Planned, context: { signal: AbortSignal }): Ready | Promise<Ready>;
  /** Does what was planned and shown. Never resolves, checks or asks for itself; throws to fail. */
  run(plan: Planned & Ready, context: RunContext): Result | Promise<Result>;
}

/** Infers the types that flow from `schema` through `plan` and `prepare` to `run`. */
export function defineTool<
  Schema extends z.ZodObject,
  Planned extends Plan,
  Ready extends Prepared = Prepared,
>(tool: Tool<Schema, Planned, Ready>): Tool {
  return tool as unknown as Tool;
}
