// What a plugin says of itself. Reading it runs none of its code.
import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, normalize } from 'node:path';
import * as z from 'zod';
import { codeOf, messageOf } from '#main/common/errors.ts';
import { size } from '#main/common/words.ts';

const MAX_BYTES = 256 * 1024;

const NAME = /^[A-Za-z][\w-]{0,55}$/;

/** Strict, so that a misspelt `timeout` is reported rather than ignored. */
const manifestSchema = z.strictObject({
  version: z.string().trim().min(1).max(40),
  description: z.string().trim().min(1).max(4000),
  schema: z.looseObject({ type: z.literal('object').default('object') }).default({ type: 'object' }),
  main: z
    .string()
    .refine(
      (path) => !isAbsolute(path) && !normalize(path).startsWith('..'),
      'must be inside the plugin’s folder',
    )
    .default('index.mjs'),
  timeout: z.number().positive().max(86_400).default(30),
  safe_to_retry: z.boolean().default(false),
});

export type Manifest = z.output<typeof manifestSchema>;

/** Throws what is wrong with it, in words for its author. */
export function readManifest(plugins: string, name: string): Manifest {
  if (!NAME.test(name))
    throw new Error('Its folder’s name must start with a letter and hold up to 56 letters, digits, _ and -.');
  const path = join(plugins, name, 'plugin.json');
  let json: unknown;
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES)
      throw new Error(`it must be a file of up to ${size(MAX_BYTES)}`);
    json = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new Error(
      codeOf(error) === 'ENOENT' ? `${path} does not exist.` : `plugin.json: ${messageOf(error)}.`,
    );
  }
  const { data, error } = manifestSchema.safeParse(json, {
    error: ({ input }) => (input === undefined ? 'missing' : undefined),
  });
  if (data) return data;
  const [issue] = error.issues;
  throw new Error(`${['plugin.json', issue?.path.join('.'), issue?.message].filter(Boolean).join(': ')}.`);
}
