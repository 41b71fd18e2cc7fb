import { expect, test } from 'vitest';
import { rank } from '#main/tools/utility/tool-ranking.ts';

const tools = Object.entries({
  shop: {
    delete_order: 'Delete an order.',
    create_order: 'Create an order.',
    get_order_note: 'Get the note of an order.',
    get_order: 'Get all that is known of an order.',
    setShelfColor: '',
  },
  cafe: { create_order: 'Create an order.', draw_flow_diagram: 'A chart of steps.' },
}).flatMap(([group, described]) =>
  Object.entries(described).map(([name, description]) => ({
    name: `mcp__${group}__${name}`,
    category: 'MCP',
    group,
    description,
    parameters: { properties: name === 'get_order' ? { by: { enum: ['barcode'] }, odd: null } : {} },
  })),
);

test.for([
  ['get rid of an order', 'shop__delete_order'],
  ['which orders are there', 'shop__get_order'],
  ['new order at the cafe', 'cafe__create_order'],
  ['read the comments on an order', 'shop__get_order_note'],
  ['colours', 'shop__setShelfColor'],
  ['flowchart', 'cafe__draw_flow_diagram'],
  ['barcode', 'shop__get_order'],
])('"%s" finds %s first', async ([query, name]) => {
  expect((await rank(query, tools))[0].name).toBe(`mcp__${name}`);
});

test.for(['', 'the of', '(*[', 'constructor', 'zebra'])('"%s" finds nothing', async (query) => {
  expect(await rank(query, tools)).toEqual([]);
});

test('a tool that has gone is no longer found', async () => {
  expect(await rank('flowchart', tools)).toHaveLength(1);
  expect(await rank('flowchart', tools.slice(0, -1))).toEqual([]);
});
