import { messageOf, UsageError } from '#main/common/errors.ts';
import { count } from '#main/common/words.ts';
import type { RegisteredTool } from './registry.ts';

const MAX_CHARS = 16_000_000;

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
  if (typeof json === 'object' && json !== null && !Array.isArray(json)) {
    json = Object.fromEntries(Object.entries(json).filter(([, value]) => value !== null));
  }
  const result = tool.schema.safeParse(json);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  const { properties = {}, required = [] } = tool.parameters;
  const names = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
  throw new UsageError(`Wrong arguments for ${tool.name}(${names.join(', ')}). ${problems.join('; ')}.`);
}

/** The required arguments with empty values, as a start for someone trying a call. */
export function exampleArguments({ parameters }: RegisteredTool): Record<string, unknown> {
  return Object.fromEntries(
    (parameters.required ?? []).map((name) => {
      const property = parameters.properties?.[name];
      const { type, enum: choices } = typeof property === 'object' ? property : {};
      return [name, choices?.[0] ?? (type === 'array' ? [] : name === 'path' ? 'README.md' : 'example')];
    }),
  );
}
