// A server's form, put to the user a field at a time.
import type {
  ElicitRequestFormParams,
  ElicitResult,
  PrimitiveSchemaDefinition,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { shorten } from '#main/common/words.ts';

type Value = string | number | boolean | string[];
type Choices = Map<string, Value>;

/** Null if the user declines. */
export type Ask = (question: string, options: string[]) => Promise<string | null>;

const MAX_FIELDS = 50;
const MAX_MESSAGE_CHARS = 4000;
const [SKIP, SKIP_ALL] = ['Leave empty', 'Skip the rest'];
const FORMATS = {
  email: z.email(),
  uri: z.url(),
  date: z.iso.date(),
  'date-time': z.iso.datetime({ offset: true }),
};

/** By the words that the user sees. */
function choicesOf(field: PrimitiveSchemaDefinition): Choices {
  if (field.type === 'boolean') return new Map<string, Value>().set('Yes', true).set('No', false);
  const holder = field.type === 'array' ? field.items : field;
  const titled = 'oneOf' in holder ? holder.oneOf : 'anyOf' in holder ? holder.anyOf : [];
  const titles = 'enumNames' in holder ? (holder.enumNames as string[] | undefined) : undefined;
  return new Map([
    ...titled.map((choice) => [choice.title, choice.const] as const),
    ...('enum' in holder ? holder.enum : []).map(
      (value, index) => [titles?.[index] ?? value, value] as const,
    ),
  ]);
}

function choose(choices: Choices, typed: string): Value | undefined {
  const isIt = (word: Value): boolean => String(word).toLowerCase() === typed.trim().toLowerCase();
  return choices.get(typed) ?? [...choices].find((choice) => choice.some(isIt))?.[1];
}

function bounded<Schema extends { min(n: number): Schema; max(n: number): Schema }>(
  schema: Schema,
  least: number | undefined,
  most: number | undefined,
): Schema {
  const withLeast = least === undefined ? schema : schema.min(least);
  return most === undefined ? withLeast : withLeast.max(most);
}

function read(
  field: PrimitiveSchemaDefinition,
  choices: Choices,
  typed: string,
): z.ZodSafeParseResult<Value> {
  const notAChoice = `Choose from ${[...choices.keys()].join(', ')}`;
  if (field.type === 'array') {
    const picked = (choices.has(typed) ? [typed] : typed.split(',')).map((word) => choose(choices, word));
    return bounded(z.array(z.string(notAChoice)), field.minItems, field.maxItems).safeParse([
      ...new Set(picked),
    ]);
  }
  if (choices.size > 0)
    return z.union([z.string(), z.boolean()], notAChoice).safeParse(choose(choices, typed));
  if (field.type === 'number' || field.type === 'integer') {
    const number = field.type === 'integer' ? z.int('Give a whole number') : z.number('Give a number');
    return bounded(number, field.minimum, field.maximum).safeParse(Number(typed));
  }
  const { minLength, maxLength, format } = field as {
    minLength?: number;
    maxLength?: number;
    format?: keyof typeof FORMATS;
  };
  return bounded(z.string(), minLength, maxLength)
    .pipe(format ? FORMATS[format] : z.string())
    .safeParse(typed);
}

function labelOf(choices: Choices, value: Value): string {
  const titleOf = (one: Value): string => [...choices].find(([, each]) => each === one)?.[0] ?? String(one);
  return [value].flat().map(titleOf).join(', ');
}

export async function fillForm(
  { message, requestedSchema }: ElicitRequestFormParams,
  ask: Ask,
): Promise<ElicitResult> {
  const intro = shorten(message, MAX_MESSAGE_CHARS);
  const isRequired = (name: string): boolean => requestedSchema.required?.includes(name) ?? false;
  const fields = Object.entries(requestedSchema.properties).toSorted(
    ([one], [other]) => Number(isRequired(other)) - Number(isRequired(one)),
  );
  if (fields.length > MAX_FIELDS) throw new Error(`A form may have up to ${MAX_FIELDS} fields.`);
  if (fields.length === 0) {
    const isAccepted = /^(accept|yes)$/i.test((await ask(intro, ['Accept'])) ?? '');
    return isAccepted ? { action: 'accept', content: {} } : { action: 'decline' };
  }

  const content: Record<string, Value> = {};
  let skipping = false;
  for (const [index, [name, field]] of fields.entries()) {
    const choices = choicesOf(field);
    const fallback = field.default === undefined ? undefined : `Default: ${labelOf(choices, field.default)}`;
    const skips = isRequired(name)
      ? []
      : [fallback ?? SKIP, ...(index < fields.length - 1 ? [SKIP_ALL] : [])];
    const options = [...new Set([...choices.keys(), ...(fallback ? [fallback] : []), ...skips])];
    const label = [
      `${field.title ?? name}${fields.length > 1 ? ` (${index + 1} of ${fields.length})` : ''}`,
      field.description,
      field.type === 'array' && 'Separate several with commas',
    ];
    let value: Value | undefined = field.default;
    for (let mistake = ''; !skipping;) {
      const typed = await ask(
        `${intro}\n${shorten(label.filter(Boolean).join(' · '), 1000)}${mistake}`,
        options,
      );
      if (typed === null) return { action: 'decline' };
      skipping = typed === SKIP_ALL && skips.includes(typed);
      if (typed === fallback || skips.includes(typed)) break;
      const answer = read(field, choices, typed);
      if (answer.success) {
        value = answer.data;
        break;
      }
      mistake = `\n${answer.error.issues[0]?.message}.`;
    }
    if (value !== undefined) content[name] = value;
  }
  return { action: 'accept', content };
}
