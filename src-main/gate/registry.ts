import * as z from 'zod';
import type { Tool } from './tool.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

export interface RegisteredTool extends Tool {
  /** The arguments as a model is told of them. */
  readonly parameters: JsonSchema;
}

/** Drops what costs tokens on every request and tells a model nothing. */
function toParameters(schema: z.ZodObject): JsonSchema {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      for (const key of ['minimum', 'maximum', 'exclusiveMinimum', 'minLength', 'maxLength', 'maxItems']) {
        delete jsonSchema[key];
      }
      delete jsonSchema.additionalProperties;
    },
  });
  return parameters;
}

function register(tool: Tool): RegisteredTool {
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

export class Registry {
  readonly #tools = new Map<string, RegisteredTool>();

  constructor(tools: readonly Tool[]) {
    for (const tool of tools) {
      if (this.#tools.has(tool.name)) throw new Error(`Two tools are called ${tool.name}.`);
      this.#tools.set(tool.name, register(tool));
    }
  }

  get all(): RegisteredTool[] {
    return [...this.#tools.values()];
  }

  find(name: string): RegisteredTool | undefined {
    return this.#tools.get(name);
  }
}
