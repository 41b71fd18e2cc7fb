// Which tools a chat's model is told of. Up to a limit the list only grows at its end, across turns and restarts,
// since any other change costs the provider's cache of the whole prompt.
import { decideTool } from '#main/gate/decide.ts';
import type { Gate } from '#main/gate/gate.ts';
import type { RegisteredTool } from '#main/gate/registry.ts';
import type { Turn } from '#main/gate/turn.ts';
import type { Store } from '#main/store/store.ts';
import { callsIn, loadMessages } from './history.ts';
import { describeKinds, kindsOf } from './kinds.ts';
import type { Model, ModelReply, ToolSchema } from './models/model.ts';

const SEARCH = 'search_tools';

const DEFAULT_PERCENT = 10;
const ASSUMED_CONTEXT_WINDOW = 32_768;
const CHARS_PER_TOKEN = 4;

/** Past this many found tools, a turn starts with only half as many: one lost cache, and then a lighter chat. */
const MAX_CARRIED = 40;

export interface StoredToolset {
  kind: 'toolset';
  id: string;
  tools: ToolSchema[];
  /** What search_tools says can be found. Fixed at the first request. */
  blurb: string;
  /** The kinds of tool that the model has heard of, and the tools that the user knows to be left out. */
  kinds: string[];
  reported: string[];
}

interface Parts {
  chatId: string;
  turn: Turn;
  gate: Gate;
  store: Store;
  model: Pick<Model, 'maxTools' | 'contextWindow'>;
}

const isSame = (one: ToolSchema, other: ToolSchema): boolean =>
  one.description === other.description &&
  (one.parameters === other.parameters ||
    JSON.stringify(one.parameters) === JSON.stringify(other.parameters));

/** Lives for one turn. */
export class Toolset {
  readonly #parts: Parts;
  readonly #state: StoredToolset;
  #unsaved = false;
  #leftOut: NonNullable<ModelReply['leftOut']> = [];

  constructor(parts: Parts) {
    const { chatId, gate, turn, store } = parts;
    this.#parts = parts;
    const id = `toolset-${chatId}`;
    const offered = gate.offered(turn);
    const kinds = kindsOf(offered, gate.registry.connecting);
    const fresh = { kind: 'toolset', id, tools: [], blurb: describeKinds(kinds), kinds, reported: [] };
    this.#state = store.messages.get<StoredToolset>(id) ?? (fresh as StoredToolset);
    if (this.#found().length > MAX_CARRIED && this.#searches(offered)) this.#shed();
  }

  /** Word of the kinds of tool that have appeared since the model was last told, for the end of the history. */
  news(): string | undefined {
    const { gate, turn } = this.#parts;
    const offered = gate.offered(turn);
    const added = kindsOf(offered, gate.registry.connecting).filter(
      (kind) => !this.#state.kinds.includes(kind),
    );
    if (added.length === 0 || !this.#searches(offered)) return undefined;
    this.#state.kinds.push(...added);
    this.#unsaved = true;
    return `[${SEARCH} now also finds: ${describeKinds(added)}.]`;
  }

  /** For the next request, on the settings of this moment. */
  current(): ToolSchema[] {
    const { gate, turn, model, store, chatId } = this.#parts;
    const offered = gate.offered(turn);
    this.#refresh(new Map(offered.map((tool) => [tool.name, tool])));
    const searches = this.#searches(offered);
    const isWanted = ({ name, core }: RegisteredTool): boolean =>
      searches ? core === true : name !== SEARCH || gate.registry.connecting.length > 0;
    const wanted = offered.filter(isWanted);
    this.#add(wanted.slice(0, model.maxTools));

    const excess = this.#found().slice(0, Math.max(0, this.#state.tools.length - model.maxTools));
    this.#drop(excess);
    const reason = `This provider takes at most ${model.maxTools} tools in a request.`;
    this.#leftOut = [...excess, ...wanted.slice(model.maxTools)].map(({ name }) => ({ name, reason }));
    if (this.#unsaved) store.messages.save(chatId, this.#state, '');
    this.#unsaved = false;
    return [...this.#state.tools];
  }

  /** `foundBy` is the call whose result told the model of them. */
  load(names: readonly string[], foundBy?: string): void {
    if (names.length === 0) return;
    const offered = this.#parts.gate.offered(this.#parts.turn);
    this.#add(
      [...new Set(names)].flatMap((name) => offered.find((tool) => tool.name === name) ?? []),
      foundBy,
    );
  }

  /** Tells the user of each tool that the last request went without, once in a chat. */
  warnings({ leftOut = [] }: ModelReply): string[] {
    const { store, chatId } = this.#parts;
    const unreported = [...this.#leftOut, ...leftOut].filter(
      ({ name }) => !this.#state.reported.includes(name),
    );
    if (unreported.length === 0) return [];
    this.#state.reported.push(...unreported.map(({ name }) => name));
    store.messages.save(chatId, this.#state, '');
    return Array.from(
      Map.groupBy(unreported, ({ reason }) => reason),
      ([reason, tools]) =>
        `Not offered to this model: ${describeKinds(tools.map(({ name }) => name))}. ${reason}`,
    );
  }

  /** Whether tools wait to be found. With search_tools itself barred, none can. */
  #searches(offered: readonly RegisteredTool[]): boolean {
    const { store, model } = this.#parts;
    const setting = store.settings.read().values.tools.enable_tool_search;
    if (!offered.some(({ name }) => name === SEARCH)) return false;
    if (setting === true || offered.length > model.maxTools) return true;
    if (setting === false) return false;
    const percent = Number(setting.split(':')[1] ?? DEFAULT_PERCENT);
    const chars = JSON.stringify(offered.map((tool) => this.#schemaOf(tool))).length;
    return chars / CHARS_PER_TOKEN > ((model.contextWindow ?? ASSUMED_CONTEXT_WINDOW) * percent) / 100;
  }

  /** Follows changed definitions, and drops what is barred or gone. */
  #refresh(offered: Map<string, RegisteredTool>): void {
    const { gate, turn } = this.#parts;
    // After a restart a server is back within moments, and a call to its tool waits for it.
    const isOnItsWay = (name: string): boolean =>
      gate.registry.connecting.length > 0 &&
      !gate.registry.find(name, turn.origin.workspace) &&
      !decideTool(
        { name, level: 'ask' },
        gate.permissions.policyFor(turn.origin.workspace, turn.origin.chatId),
      );
    this.#drop(this.#state.tools.filter(({ name }) => !offered.has(name) && !isOnItsWay(name)));
    this.#state.tools = this.#state.tools.map((known) => {
      const tool = offered.get(known.name);
      const live = tool && { ...known, ...this.#schemaOf(tool) };
      if (!live || (live.parameters === known.parameters && isSame(live, known))) return known;
      this.#unsaved ||= !isSame(live, known);
      return live;
    });
  }

  #schemaOf({ name, description, parameters }: RegisteredTool): ToolSchema {
    const { blurb } = this.#state;
    return {
      name,
      description: name === SEARCH && blurb ? `${description} Has: ${blurb}.` : description,
      parameters,
    };
  }

  /** Those beyond the core, oldest first. */
  #found(): ToolSchema[] {
    return this.#state.tools.filter(({ name }) => !this.#parts.gate.registry.find(name)?.core);
  }

  /** Keeps the tools of the latest calls, and then those that were found last. */
  #shed(): void {
    const { store, chatId } = this.#parts;
    const called = loadMessages(store, chatId).flatMap((message) =>
      message.role === 'assistant' ? callsIn(message.parts).map(({ tool }) => tool) : [],
    );
    const lastCall = ({ name }: ToolSchema): number => called.slice(-MAX_CARRIED).lastIndexOf(name);
    const byUse = this.#found().sort((one, other) => lastCall(one) - lastCall(other));
    this.#drop(byUse.slice(0, -MAX_CARRIED / 2));
  }

  #add(tools: readonly RegisteredTool[], foundBy?: string): void {
    const known = new Set(this.#state.tools.map(({ name }) => name));
    const added = tools.filter(({ name }) => !known.has(name));
    this.#state.tools.push(
      ...added.map((tool) => ({ ...this.#schemaOf(tool), ...(foundBy && { foundBy }) })),
    );
    this.#unsaved ||= added.length > 0;
  }

  #drop(tools: readonly ToolSchema[]): void {
    this.#state.tools = this.#state.tools.filter((tool) => !tools.includes(tool));
    this.#unsaved ||= tools.length > 0;
  }
}
