import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, read, test, write, type Sluice } from '#tests/support/window.ts';

const files = { 'a.txt': 'a\n' };
const rowsOf = (sluice: Sluice) => sluice.page.getByRole('article');
const rowOf = (sluice: Sluice, text: string) => rowsOf(sluice).filter({ hasText: text });

function cli({ home, project }: Sluice, ...args: string[]) {
  const bin = join(import.meta.dirname, '../../bin/sluice.js');
  return execFileSync('node', [bin, ...args], {
    cwd: project,
    env: { ...process.env, SLUICE_HOME: home },
    encoding: 'utf8',
  });
}

test('lists calls as they happen, filters, searches, and exports what `sluice log` gives', async ({
  sluice,
}) => {
  const page = await sluice.open({ files, settings: { tools: { permissions: { read_file: 'full' } } } });
  await sluice.resize(800, 800);
  await sluice.propose(read('a.txt'), read('../outside'), write('b.txt', 'a "100%" sure thing'));
  await sluice.asked('b.txt');
  await sluice.button('Activity').click();
  await expect(rowsOf(sluice)).toHaveText([
    /b\.txt.*Waiting for you/,
    /outside.*Refused/,
    /Read a\.txt.*Full.*Today.*read_file · Go ahead/,
  ]);
  await sluice.button(/^Allow once/).click();
  await expect(rowOf(sluice, 'b.txt')).toContainText('allowed once');
  cli(sluice, 'tools', 'call', 'calculator', '--args', '{"expr":"6*7"}');
  await expect(rowsOf(sluice).first()).toContainText(/6\*7.*Command line/);

  await sluice.button('Details', rowOf(sluice, 'b.txt')).click();
  await expect(page.getByRole('figure', { name: 'Arguments' })).toContainText('"path": "b.txt"');
  await sluice.expectAccessible();

  await page.getByRole('searchbox', { name: 'Search calls' }).fill('"100%" SURE');
  await expect(rowsOf(sluice)).toHaveText([/b\.txt/]);
  await page.getByLabel('Decided by').selectOption('A level');
  await expect(page.getByText('No call matches.')).toBeVisible();
  await sluice.button('Clear the filters').click();
  await page.getByLabel('Outcome').selectOption('Refused');
  await expect(rowsOf(sluice)).toHaveText([/outside/]);
  await page.getByLabel('Outcome').selectOption('Any outcome');
  await page.getByLabel('Workspace or chat').selectOption('Chat: Go ahead');
  await expect(rowsOf(sluice)).toHaveCount(3);
  await page.getByLabel('Tool', { exact: true }).selectOption('read_file');
  await expect(rowsOf(sluice)).toHaveCount(2);

  const filePath = join(sluice.root, 'calls.jsonl');
  await sluice.app.evaluate(({ dialog }, picked) => {
    dialog.showSaveDialog = () => Promise.resolve({ canceled: false, filePath: picked });
  }, filePath);
  await sluice.button('Export').click();
  await expect(page.getByText('Saved 2 calls')).toBeVisible();
  const saved = readFileSync(filePath, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(saved).toEqual(JSON.parse(cli(sluice, 'log', '--tool', 'read_file', '--json')));

  await page.keyboard.press('Escape');
  await expect(sluice.message).toBeVisible();
});

test('reads further back as the list is scrolled', async ({ sluice }) => {
  const page = await sluice.open();
  await sluice.propose(...Array.from({ length: 230 }, (_, index) => read(`../file-${index}.txt`)));
  await sluice.finished(2);
  await sluice.button('Activity').click();
  await expect(rowsOf(sluice).first()).toContainText('file-229.txt');
  await expect(async () => {
    await page.getByRole('region', { name: 'Calls' }).press('End');
    await expect(rowOf(sluice, 'file-0.txt')).toBeVisible({ timeout: 500 });
  }).toPass();
  expect(await rowsOf(sluice).count()).toBeLessThan(60);
});

test('takes back the rule or the level that decided a call', async ({ sluice }) => {
  const rule = { action: 'allow', tool: 'write_file', path: 'src/**' };
  const rules = [rule, { action: 'deny', path: 'private' }];
  const page = await sluice.open({
    files,
    settings: { tools: { rules, permissions: { read_file: 'full' } } },
  });
  await sluice.propose(read('a.txt'), write('src/b.txt'), write('c.txt'));
  await sluice.asked('c.txt');
  await sluice.button('Other scope').click();
  await page.getByRole('menuitem', { name: 'This chat' }).click();
  await sluice.finished(2);
  await sluice.button('Activity').click();
  for (const name of ['a.txt', 'src/b.txt', 'c.txt'])
    await sluice.button('Details', rowOf(sluice, name)).click();

  await sluice.button('Set to Ask').click();
  await expect(rowOf(sluice, 'a.txt')).toContainText('It is on Ask now.');
  expect(sluice.settings().tools.permissions.read_file).toBe('ask');

  await sluice.button('Revoke the global rule').click();
  await expect(rowOf(sluice, 'src/b.txt')).toContainText('This rule is gone.');
  expect(sluice.settings().tools.rules).toEqual(rules.slice(1));

  await sluice.button('Revoke this chat’s rule').click();
  await expect(rowOf(sluice, 'c.txt')).toContainText('This rule is gone.');

  // The catalog hears of a chat's rule while it is open.
  await sluice.openSettings('Tools');
  await expect(sluice.button('Revoke rule')).toHaveCount(1);
  await sluice.button('Put it back').last().click();
  await expect(page.getByText('in the chat “Go ahead”')).toBeVisible();
});

test('suggests rules from repeated answers; one is saved, and one dismissed for good', async ({ sluice }) => {
  const page = await sluice.open();
  const writes = (folder: string, length: number) =>
    Array.from({ length }, (_, index) => write(`${folder}/${index}.txt`));
  await sluice.propose(...writes('src/cart', 6), ...writes('docs', 5));
  await sluice.asked('1 of 11');
  await sluice.button(/^Review/, sluice.strip).click();
  await sluice.button(/^Allow once/).click();
  await sluice.finished(2);
  await sluice.button('Activity').click();
  const suggestions = page.getByRole('list', { name: 'Suggested rules' }).getByRole('listitem');
  await expect(suggestions).toHaveText([
    /^6 writes under src\/cart\/ allowed: make it a rule\?/,
    /^5 writes under docs\//,
  ]);
  await sluice.expectAccessible();

  await sluice.button('Do not suggest this again').last().click();
  await expect(suggestions).toHaveCount(1);
  await sluice.app.close();
  await sluice.launch();
  await sluice.button('Activity').click();
  await sluice.button('Make it a rule').click();
  await expect(sluice.button('Make it a rule')).toHaveCount(0);
  expect(sluice.settings().tools.rules).toEqual([
    { action: 'allow', tool: 'write_file', path: 'src/cart/**', workspace: sluice.project },
  ]);

  await sluice.button('Close').click();
  await sluice.propose(write('src/cart/unasked.txt'));
  await sluice.finished(4);
  expect(sluice.read('src/cart/unasked.txt')).toBe('new\n');
});

test('the cache’s toggle is one setting, in the popover and in Settings', async ({ sluice }) => {
  const page = await sluice.open();
  const toggle = page.getByRole('switch', { name: 'Cache results' });
  await sluice.button('Tools').click();
  await toggle.click();
  await expect.poll(() => sluice.settings().tools?.cache).toBe(false);
  await page.keyboard.press('Escape');
  await sluice.openSettings('General');
  await expect(toggle).not.toBeChecked();
  await toggle.click();
  await expect.poll(() => sluice.settings().tools.cache).toBe(true);
});
