// Rewrites any JSON Schema in the subset that every provider takes, since one bad schema fails a whole request.
import { shorten } from '#main/common/words.ts';
import { argumentAlias } from '#main/gate/aliases.ts';
import { isJsonObject, type Json } from '#main/store/settings-text.ts';

/** References may form a cycle, or multiply. Past these, a part takes any value. */
const MAX_DEPTH = 10;
const MAX_PARTS = 1500;
const MAX_DESCRIPTION_CHARS = 2000;

const TYPES: unknown[] = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];

/** Each is refused by some provider or local grammar, so the model reads them in the description. */
const TOLD_IN_WORDS =
  /^(default|format|pattern|(exclusiveM|m)(in|ax)imum|(min|max)(Length|Items)|multipleOf|uniqueItems)$/;

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const fieldsOf = (value: unknown): Json => (isJsonObject(value) ? value : {});

function merge(one: Json, other: Json): Json {
  const merged = { ...one, ...other };
  if (one.properties) merged.properties = { ...fieldsOf(one.properties), ...fieldsOf(other.properties) };
  if (one.required) merged.required = [...listOf(one.required), ...listOf(other.required)];
  return merged;
}

class Rewriter {
  readonly #root: Json;
  #partsLeft = MAX_PARTS;

  constructor(root: Json) {
    this.#root = root;
  }

  /** Providers want a plain object at the root, so its alternatives become one that admits them all. */
  root(): Json {
    const { schema, trail } = this.#flatten(this.#root, []);
    const choices = [...listOf(schema.anyOf), ...listOf(schema.oneOf)].map(
      (choice) => this.#flatten(choice, trail).schema,
    );
    const variants = Map.groupBy(
      choices.flatMap(({ properties }) => Object.entries(fieldsOf(properties))),
      ([name]) => name,
    );
    const united = Array.from(variants, ([name, all]) => [name, { anyOf: all.map(([, each]) => each) }]);
    const inAll = listOf(choices[0]?.required).filter((name) =>
      choices.every(({ required }) => listOf(required).includes(name)),
    );
    const whole = merge({ properties: Object.fromEntries(united), required: inAll }, schema);
    return { type: 'object', properties: {}, ...this.#fields(whole, trail, 0, argumentAlias) };
  }

  /** Follows `$ref` and `allOf`. `trail` holds the references that led here. */
  #flatten(part: unknown, trail: string[]): { schema: Json; trail: string[] } {
    const { $ref, allOf, ...own } = fieldsOf(part);
    if (this.#partsLeft-- <= 0) return { schema: {}, trail };
    const follows = typeof $ref === 'string' && !trail.includes($ref);
    const further = follows ? [...trail, $ref] : trail;
    const bases = [...(follows ? [this.#target($ref)] : []), ...listOf(allOf)].map((base) =>
      this.#flatten(base, further),
    );
    return {
      schema: [...bases.map(({ schema }) => schema), own].reduce(merge),
      trail: [...new Set([...trail, ...bases.flatMap((base) => base.trail)])],
    };
  }

  #target(reference: string): unknown {
    const [start, ...steps] = reference.split('/');
    if (start !== '#') return undefined;
    return steps.reduce<unknown>(
      (part, step) => (part as Json | undefined)?.[step.replaceAll('~1', '/').replaceAll('~0', '~')],
      this.#root,
    );
  }

  #rewrite(part: unknown, before: string[], depth: number): Json {
    if (depth > MAX_DEPTH) return {};
    const { schema, trail } = this.#flatten(part, before);
    const values = 'const' in schema ? [schema.const] : listOf(schema.enum);
    const words = values.filter((value) => typeof value === 'string');
    const isEnum =
      words.length > 0 &&
      values.every((value) => value === null || (value && words.includes(value as string)));
    const facts = Object.entries(schema).filter(([key]) => TOLD_IN_WORDS.test(key));
    if (values.length > 0 && !isEnum) facts.unshift(['one of', values]);
    const told = facts.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(', ');
    const said = typeof schema.description === 'string' ? schema.description : '';
    const description = [said, told && `(${told})`]
      .map((text) => shorten(text, MAX_DESCRIPTION_CHARS))
      .join(' ')
      .trim();

    const implied = schema.properties ? 'object' : schema.items ? 'array' : isEnum && 'string';
    const types = [schema.type ?? implied].flat().filter((type) => TYPES.includes(type));
    const typed = types.map((type) => ({
      type,
      ...(type === 'string' && isEnum && { enum: [...new Set(words)] }),
      ...(type === 'array' && { items: this.#items(schema, trail, depth) }),
      ...(type === 'object' && this.#fields(schema, trail, depth)),
    }));
    const { anyOf, oneOf, description: _, ...shared } = schema;
    const choices = [...listOf(anyOf), ...listOf(oneOf)].map((choice) =>
      this.#rewrite(schema.type ? merge(shared, fieldsOf(choice)) : choice, trail, depth + 1),
    );
    const shapes = [
      ...new Map((choices.length > 0 ? choices : typed).map((each) => [JSON.stringify(each), each])).values(),
    ];
    return { ...(shapes.length > 1 ? { anyOf: shapes } : shapes[0]), ...(description && { description }) };
  }

  #items({ items, prefixItems }: Json, trail: string[], depth: number): Json {
    const members = [...listOf(prefixItems), ...[items].flat().filter(isJsonObject)];
    return this.#rewrite(members.length > 1 ? { anyOf: members } : members[0], trail, depth + 1);
  }

  #fields(schema: Json, trail: string[], depth: number, rename = (name: string): string => name): Json {
    const properties = Object.entries(fieldsOf(schema.properties)).filter(([, part]) => part !== false);
    const required = properties.filter(([name]) => listOf(schema.required).includes(name));
    const { additionalProperties: others } = schema;
    const rewritten = properties.map(([name, part]) => [rename(name), this.#rewrite(part, trail, depth + 1)]);
    return {
      ...(properties.length > 0 && { properties: Object.fromEntries(rewritten) }),
      ...(required.length > 0 && { required: required.map(([name]) => rename(name)) }),
      ...(isJsonObject(others) && { additionalProperties: this.#rewrite(others, trail, depth + 1) }),
    };
  }
}

const known = new WeakMap<Json, Json>();

/** Admits at least what the original does; the tool's own side still checks the rest. */
export function portableSchema(schema: Json): Json {
  if (!known.has(schema)) known.set(schema, new Rewriter(schema).root());
  return known.get(schema) ?? {};
}
