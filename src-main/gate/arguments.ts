import { messageOf, UsageError } from '#main/common/errors.ts';
import { count } from '#main/common/words.ts';
import { isJsonObject, type Json } from '#main/store/settings-text.ts';
import type { RegisteredTool } from './registry.ts';

const MAX_CHARS = 16_000_000;

const TYPE_TESTS: Record<string, (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  number: (value) => typeof value === 'number',
  integer: Number.isInteger,
  boolean: (value) => typeof value === 'boolean',
  array: Array.isArray,
  object: isJsonObject,
  null: (value) => value === null,
};

/** The types that an outside tool's argument may have. Empty where its schema does not plainly say. */
function typesOf({ parameters }: RegisteredTool, name: string): string[] {
  const property = parameters.properties?.[name];
  if (!isJsonObject(property)) return [];
  const choices = [property.anyOf ?? property.oneOf ?? property].flat();
  const types = choices.flatMap((choice) => (isJsonObject(choice) ? choice.type : undefined));
  const known = types.every((type) => typeof type === 'string' && Object.hasOwn(TYPE_TESTS, type));
  return known ? [...(types as string[]), ...(property.nullable === true ? ['null'] : [])] : [];
}

/**
 * Only what is missing or of the wrong type. The rest is for the tool's own side to check: its schema may
 * be wrong, and its patterns must not run here.
 */
function outsideProblems(tool: RegisteredTool, args: Json): string[] {
  const missing = (tool.parameters.required ?? []).filter((name) => !Object.hasOwn(args, name));
  const mistyped = Object.entries(args).flatMap(([name, value]) => {
    const types = typesOf(tool, name);
    const fits = types.length === 0 || types.some((type) => TYPE_TESTS[type]?.(value));
    return fits ? [] : `${name}: expected ${types.join(' or ')}`;
  });
  return [...missing.map((name) => `${name}: missing`), ...mistyped];
}

/** Checks a call's JSON against its tool's schema. The error tells a model how to get it right. */
export function parseArguments(tool: RegisteredTool, text: string): Record<string, unknown> {
  if (text.length > MAX_CHARS)
    throw new UsageError(`The arguments are over ${count(MAX_CHARS, 'character')}.`);
  let json: unknown;
  try {
    json = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new UsageError(`The arguments of ${tool.name} are not valid JSON: ${messageOf(error)}.`);
  }
  // Many models write null for an argument that they mean to leave out.
  const meansNull = (name: string): boolean =>
    tool.inputSchema !== undefined &&
    (typesOf(tool, name).includes('null') || tool.parameters.required?.includes(name) === true);
  if (isJsonObject(json))
    json = Object.fromEntries(
      Object.entries(json).filter(([name, value]) => value !== null || meansNull(name)),
    );
  const result = tool.schema.safeParse(json);
  const problems = result.success
    ? tool.inputSchema
      ? outsideProblems(tool, result.data)
      : []
    : result.error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  if (result.success && problems.length === 0) return result.data;
  const { properties = {}, required = [] } = tool.parameters;
  const names = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
  throw new UsageError(
    `Wrong arguments for ${tool.name}(${names.join(', ')}). ${problems.slice(0, 5).join('; ')}.`,
  );
}

/** The required arguments with empty values, as a start for someone trying a call. */
export function exampleArguments({ parameters }: RegisteredTool): Record<string, unknown> {
  return Object.fromEntries(
    (parameters.required ?? []).map((name) => {
      const property = parameters.properties?.[name];
      const { type, enum: choices } = typeof property === 'object' ? (property ?? {}) : {};
      return [name, choices?.[0] ?? (type === 'array' ? [] : name === 'path' ? 'README.md' : 'example')];
    }),
  );
}
