import * as z from 'zod';
import { unlessAborted } from '#main/common/abort.ts';
import { Emitter } from '#main/common/emitter.ts';
import { shorten } from '#main/common/words.ts';
import { isJsonObject, type Json } from '#main/store/settings-text.ts';
import { isOutsideName } from './outside.ts';
import type { Tool } from './tool.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

export interface RegisteredTool extends Tool {
  /** The arguments as a model is told of them. */
  readonly parameters: JsonSchema;
}

/** Limits cost tokens on every request, and llama.cpp refuses a whole request over a pattern that it dislikes. */
const CHECKED_HERE =
  /^((exclusiveM|m)(in|ax)imum|(min|max)(Length|Items)|pattern|format|additionalProperties)$/;

function toParameters(schema: z.ZodObject): JsonSchema {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      for (const key of Object.keys(jsonSchema)) if (CHECKED_HERE.test(key)) delete jsonSchema[key];
    },
  });
  return parameters;
}

/** An outside schema with a root that can be relied on. Below `properties` it may still be anything. */
function outsideParameters(given: Json, longResult = false): JsonSchema {
  const { $schema: _, ...schema } = given;
  const properties = {
    ...(isJsonObject(schema.properties) && schema.properties),
    ...(longResult && { full_result: { type: 'boolean' } }),
  };
  const required = [schema.required].flat().filter((name) => typeof name === 'string');
  return { ...schema, type: 'object', properties, required } as JsonSchema;
}

function register(tool: Tool): RegisteredTool {
  if (tool.inputSchema) return { ...tool, parameters: outsideParameters(tool.inputSchema, tool.longResult) };
  // Strict, so that a misspelt `append` is an error rather than an overwrite.
  const schema = z.strictObject({
    ...tool.schema.shape,
    ...(tool.longResult && { full_result: z.boolean().optional() }),
  });
  let parameters: JsonSchema | undefined;
  return {
    ...tool,
    schema,
    get parameters() {
      return (parameters ??= toParameters(schema));
    },
  };
}

/** A name goes into rules, where `*` is a pattern, and before the user's eyes. */
const isFitName = (name: string): boolean => isOutsideName(name) && /^[^*\p{C}]{1,400}$/u.test(name);

/** Two projects may each have a tool of one name. */
const keyOf = (name: string, workspace?: string): string => (workspace ? `${workspace}\0${name}` : name);

/** Sluice's own tools, and outside ones that come and go. */
export class Registry {
  readonly changed = new Emitter();
  readonly #tools = new Map<string, RegisteredTool>();
  readonly #namesBySource = new Map<string, string[]>();
  readonly #expected = new Map<string, Promise<unknown>>();

  constructor(tools: readonly Tool[]) {
    for (const tool of tools) {
      if (this.#tools.has(tool.name)) throw new Error(`Two tools are called ${tool.name}.`);
      this.#tools.set(tool.name, register(tool));
    }
  }

  /** Those that every workspace has. */
  get all(): RegisteredTool[] {
    return this.allIn(undefined);
  }

  allIn(workspace: string | undefined): RegisteredTool[] {
    return [...this.#tools.values()].filter(
      (tool) => !tool.workspace || (tool.workspace === workspace && !this.#tools.has(tool.name)),
    );
  }

  /** The names of the sources that are expected. A source is its kind, its name and anything else: `mcp github`. */
  get connecting(): string[] {
    return Array.from(this.#expected.keys(), (source) => source.split(' ')[1] ?? source);
  }

  find(name: string, workspace?: string): RegisteredTool | undefined {
    const tool = this.#tools.get(name) ?? this.#tools.get(keyOf(name, workspace));
    return tool?.name === name ? tool : undefined;
  }

  /** As `find`, but an outside name that is not known yet waits for the sources that are expected. */
  async findWhenReady(
    name: string,
    workspace: string,
    signal?: AbortSignal,
  ): Promise<RegisteredTool | undefined> {
    while (!this.find(name, workspace) && isOutsideName(name) && this.#expected.size > 0)
      await unlessAborted(Promise.race(this.#expected.values()), signal);
    return this.find(name, workspace);
  }

  /** Replaces the tools of one source, such as a server. Returns a sentence for each that it left out. */
  provide(source: string, tools: readonly Tool[]): string[] {
    const before = this.#namesBySource.get(source) ?? [];
    for (const name of before) this.#tools.delete(name);
    const names: string[] = [];
    const problems: string[] = [];
    for (const tool of tools) {
      const key = keyOf(tool.name, tool.workspace);
      const problem = this.#tools.has(key)
        ? 'another tool has that name'
        : !isFitName(tool.name) && 'its name is too long, or holds * or a hidden character';
      if (problem) {
        problems.push(`${JSON.stringify(shorten(tool.name, 100))} was left out: ${problem}.`);
      } else {
        this.#tools.set(key, register(tool));
        names.push(key);
      }
    }
    this.#namesBySource.set(source, names);
    if (before.length + names.length > 0) this.changed.emit();
    return problems;
  }

  /** Notes a source that is still connecting. `ready` must settle, either way, within the source's timeout. */
  expect(source: string, ready: Promise<unknown>): void {
    const over: Promise<boolean> = Promise.allSettled([ready]).then(
      () => this.#expected.get(source) === over && this.#expected.delete(source),
    );
    this.#expected.set(source, over);
  }

  /** Waits until no source is still connecting. */
  async settled(signal?: AbortSignal): Promise<void> {
    while (this.#expected.size > 0) await unlessAborted(Promise.race(this.#expected.values()), signal);
  }
}
