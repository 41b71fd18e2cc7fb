import { expect, test } from 'vitest';
import { Registry } from '#main/gate/registry.ts';
import { builtInTools } from '#main/tools/index.ts';

const PLAIN = ['type', 'description', 'enum', 'properties', 'required', 'items', 'anyOf'];

function keywordsOf(schema) {
  const parts = [
    ...Object.values(schema.properties ?? {}),
    ...(schema.anyOf ?? []),
    schema.items ?? [],
  ].flat();
  return [...Object.keys(schema), ...parts.flatMap(keywordsOf)];
}

test.each(new Registry(builtInTools).all.map(({ name, parameters }) => [name, parameters]))(
  '%s uses only the schema keywords that every server takes',
  (_, parameters) => {
    expect(keywordsOf(parameters).filter((keyword) => !PLAIN.includes(keyword))).toEqual([]);
  },
);
