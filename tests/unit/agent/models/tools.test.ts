import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { ToolSchema } from '#main/agent/models/model.ts';
import { portableSchema } from '#main/agent/models/portable-schema.ts';
import { toolAlias } from '#main/gate/aliases.ts';
import { answered, callsOf, chat, FORMATS, READ, user } from './harness.ts';

const PORTABLE = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

const tool = (name: string, parameters = {}): ToolSchema => ({ name, description: name, parameters });
const refusal = (message: string) => ({ error: { status: 400, body: { error: { message } } } });

/** Fails on anything that one provider or another refuses. */
function expectPortable(schema, isRoot = true) {
  const allowed = ['type', 'properties', 'required', 'additionalProperties'];
  if (isRoot) expect(schema).toMatchObject({ type: 'object', properties: {} });
  else allowed.push('description', 'enum', 'items', 'anyOf');
  expect(allowed).toEqual(expect.arrayContaining(Object.keys(schema)));
  expect(Array.isArray(schema.type)).toBe(false);
  expect('items' in schema).toBe(schema.type === 'array');
  expect(Object.keys(schema.properties ?? {})).toEqual(expect.arrayContaining(schema.required ?? []));
  expect((schema.enum ?? []).every((value) => typeof value === 'string' && value !== '')).toBe(true);
  const parts = [
    schema.items,
    schema.additionalProperties,
    schema.anyOf,
    Object.values(schema.properties ?? {}),
  ];
  for (const part of parts.flat().filter(Boolean)) expectPortable(part, false);
}

describe('names', () => {
  const long = `mcp__${'s'.repeat(30)}__${'t'.repeat(40)}`;
  const names = [
    'mcp__s__a.b',
    'mcp__s__a_b',
    toolAlias('mcp__s__a.b'),
    long,
    long.replace('ssst', 'sst'),
    'mcp__s__天気',
  ];

  test('aliases are portable and distinct, and leave a portable name alone', async () => {
    const aliases = [...new Set([...names, long.replace('s__t', 'x__t')])].map(toolAlias);
    for (const alias of aliases) expect(alias).toMatch(PORTABLE);
    expect(new Set(aliases).size).toBe(aliases.length);
    expect(toolAlias('mcp__s__a_b')).toBe('mcp__s__a_b');
    await fc.assert(
      fc.property(fc.string({ unit: 'binary', maxLength: 200 }), (name) => PORTABLE.test(toolAlias(name))),
    );
  });

  test.for(FORMATS)(
    '%s: a call comes back under its real names, also once its tool has gone',
    async ([, open]) => {
      const { server, ask } = await open();
      const dotted = tool('mcp__s__a.b', { properties: { $filter: { type: 'string' } } });
      const [key] = Object.keys(portableSchema(dotted.parameters).properties as object);
      const call = { tool: toolAlias(dotted.name), args: { [key]: 'x' } };
      server.reply({ calls: [call, { tool: 'mcp__s__a_b' }] }, { calls: [call] });

      const reply = await ask([user('Go')], [dotted, tool('mcp__s__a_b'), tool(long)]);
      expect(callsOf(reply)).toEqual([
        ['mcp__s__a.b', '{"$filter":"x"}'],
        ['mcp__s__a_b', '{}'],
      ]);
      expect(callsOf(await ask([user('Go'), answered(reply)], [READ]))[0][0]).toBe('mcp__s__a.b');
      for (const sent of JSON.stringify(server.requests).matchAll(/"name":"([^"]*)"/g))
        expect(sent[1]).toMatch(PORTABLE);
      expect(JSON.stringify(server.requests)).not.toContain('$filter');
    },
  );
});

describe('schemas', () => {
  test('union types, bare arrays and constraints keep their meaning', () => {
    const properties = {
      mixed: { type: 'array', items: { type: ['string', 'number'] } },
      bare: { type: 'array' },
      level: { type: 'integer', enum: [1, 2], description: 'How loud.' },
      id: { $ref: '#/$defs/id' },
    };
    const $defs = { id: { type: 'string', pattern: '^x' } };
    expect(portableSchema({ properties, $defs, required: ['id', 'ghost'] })).toEqual({
      type: 'object',
      properties: {
        mixed: { type: 'array', items: { anyOf: [{ type: 'string' }, { type: 'number' }] } },
        bare: { type: 'array', items: {} },
        level: { type: 'integer', description: 'How loud. (one of: [1,2])' },
        id: { type: 'string', description: '(pattern: "^x")' },
      },
      required: ['id'],
    });
  });

  test('alternatives at the root become one object', () => {
    const by = (kind: string) => ({
      properties: { by: { const: kind }, [kind]: { type: 'string' } },
      required: ['by', kind],
    });
    expect(portableSchema({ anyOf: [by('id'), by('url')] })).toEqual({
      type: 'object',
      properties: {
        by: {
          anyOf: [
            { type: 'string', enum: ['id'] },
            { type: 'string', enum: ['url'] },
          ],
        },
        id: { type: 'string' },
        url: { type: 'string' },
      },
      required: ['by'],
    });
  });

  test('references that loop or multiply come to an end', () => {
    const levels = Array.from({ length: 30 }, (_, level) => {
      const next = { $ref: `#/$defs/${(level + 1) % 30}` };
      return { properties: { a: next, b: next, c: next, d: next }, allOf: [next] };
    });
    const schema = portableSchema({ $ref: '#/$defs/0', $defs: levels });
    expectPortable(schema);
    expect(JSON.stringify(schema).length).toBeLessThan(100_000);
  });

  test('whatever a server sends becomes portable', async () => {
    const words = fc.constantFrom('string', 'array', 'object', 'null', 'a', '', '#', '#/properties/a');
    const keys = fc.constantFrom(
      ...'type items prefixItems properties required anyOf oneOf allOf not enum const $ref a additionalProperties'.split(
        ' ',
      ),
    );
    const { schema } = fc.letrec((tie) => ({
      schema: fc.dictionary(keys, tie('value'), { maxKeys: 4 }),
      value: fc.oneof(
        { maxDepth: 4 },
        words,
        fc.constantFrom(null, true, false, 3),
        tie('schema'),
        fc.array(tie('value'), { maxLength: 3 }),
      ),
    }));
    await fc.assert(
      fc.property(schema, (any) => expectPortable(portableSchema(any))),
      { numRuns: 500 },
    );
  });
});

describe('a tool that the provider refuses', () => {
  const tools = [READ, tool('mcp__s__good'), tool('mcp__s__bad')];

  test.for([
    "Invalid schema for function 'mcp__s__bad'",
    'tools.2.custom.input_schema: JSON schema is invalid',
    'GenerateContentRequest.tools[0].function_declarations[2].parameters: missing field',
  ])('is left out alone, and not sent again: %s', async (complaint) => {
    const { server, ask } = await chat();
    server.reply(refusal(complaint), { text: 'One' }, { text: 'Two' });
    for (const _ of [1, 2]) {
      const { leftOut } = await ask([user('Go')], tools);
      expect(leftOut).toEqual([{ name: 'mcp__s__bad', reason: expect.stringContaining(complaint) }]);
      expect(server.offeredTools()).toEqual(['read_file', 'mcp__s__good']);
    }
  });

  test('is taken to be among the new ones, if the complaint names none', async () => {
    const { server, ask } = await chat();
    server.reply({ text: 'One' }, refusal('JSON schema conversion failed'), { text: 'Two' });
    await ask([user('Go')], tools.slice(0, 2));
    expect((await ask([user('Go')], tools)).leftOut).toMatchObject([{ name: 'mcp__s__bad' }]);
  });

  test('is not blamed if the request fails without it too', async () => {
    const { server, ask } = await chat();
    server.reply(refusal('Bad tool choice'), refusal('Bad tool choice'), { text: 'One' });
    await expect(ask([user('Go')], tools)).rejects.toThrow('Bad tool choice');
    expect((await ask([user('Go')], tools)).leftOut).toBeUndefined();
    expect(server.offeredTools()).toHaveLength(3);
  });
});
