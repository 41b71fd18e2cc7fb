import { expect, test } from 'vitest';
import { startCore } from '#tests/support/core.ts';

const calculate = (expr) => startCore().call('calculator', { expr });

test.each([
  ['0.1 + 0.2', '0.3'],
  ['2 ** 100', '1267650600228229401496703205376'],
  ['max(1, sqrt(16)) × 3!', '24'],
  ['1 / 3', `0.${'3'.repeat(30)}`],
  ['2 inch to cm', '5.08 cm'],
])('calculator: %s = %s', async (expr, result) => {
  expect((await calculate(expr)).output).toBe(result);
});

test.each([
  '1 / 0',
  '2 +',
  'import({}, {})',
  'sqrt.constructor',
  'f(x) = x',
  'evaluate("1")',
  '1:1e9',
  'zeros(1e5, 1e5)',
  'sqrt',
])('calculator: %s is an error', async (expr) => {
  expect((await calculate(expr)).status).toBe('error');
});

test('datetime gives UTC in RFC 3339 and the local zone', async () => {
  const { output } = await startCore().call('datetime');
  expect(output).toMatch(/^UTC: \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ\n/);
  expect(output).toContain(new Intl.DateTimeFormat().resolvedOptions().timeZone);
});

test('todo_write keeps the list for the window', async () => {
  const s = startCore();
  const todos = [
    { text: 'Read', status: 'done' },
    { text: 'Edit', status: 'pending' },
  ];
  expect((await s.call('todo_write', { todos })).output).toContain('1 of 2 done');
  expect(s.store.records.detail(s.store.activity.list({ limit: 1 })[0].id).preview).toEqual({
    kind: 'todos',
    todos,
  });
});

test('ask_user does not wait when nobody is there', async () => {
  expect((await startCore({ attended: false }).call('ask_user', { question: 'Well?' })).output).toContain(
    'no answer',
  );
});
