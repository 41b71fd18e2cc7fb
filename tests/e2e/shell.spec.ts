import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { isRunning } from '#tests/support/processes.ts';
import { command, expect, pause, read, test, type Sluice } from '#tests/support/window.ts';

test.skip(process.platform !== 'linux', 'The sandbox is for Linux.');

const unasked = { tools: { permissions: { execute_command: 'full' } } };
const rowOf = (sluice: Sluice, text: string) => sluice.conversation.locator('.call', { hasText: text });
const has = (sluice: Sluice, path: string) => existsSync(join(sluice.project, path));

test('on the Sandboxed preset a task asks nothing, and is undone whole', async ({ sluice }) => {
  const scripts = { build: 'mkdir -p dist && cp sum.js dist/', test: 'node check.js' };
  const files = {
    'package.json': JSON.stringify({ scripts }),
    '.npmrc': 'update-notifier=false',
    'sum.js': 'module.exports = (a, b) => a - b;\n',
    'check.js': 'if (require("./dist/sum.js")(1, 2) !== 3) process.exit(1);\n',
  };
  const page = await sluice.open({ files });
  await sluice.button('Tools').click();
  await sluice.button('Sandboxed').click();
  await sluice.button(/^Apply/).click();
  await expect.poll(() => sluice.settings().tools?.permissions.execute_command).toBe('full');
  await page.keyboard.press('Escape');

  const edit = { tool: 'edit_file', args: { path: 'sum.js', old_text: 'a - b', new_text: 'a + b' } };
  const steps = [
    read('sum.js'),
    command('npm run build && npm test'),
    edit,
    command('npm run build'),
    command('npm test\necho passed | tee result.txt'),
  ];
  sluice.model.reply(...steps.map((call) => ({ calls: [call] })), { text: 'Done.' });
  await sluice.send('Fix the sum');
  await sluice.finished(6);
  await expect(rowOf(sluice, '&& npm test')).toContainText(/exit 1.*sandboxed/);
  await expect(rowOf(sluice, '+1 line')).toContainText(/exit 0.*sandboxed/);
  expect(sluice.read('dist/sum.js')).toContain('a + b');
  await rowOf(sluice, '+1 line').getByText('Ran').click();
  await expect(page.getByRole('figure', { name: 'Command' })).toContainText('tee result.txt');
  await sluice.expectAccessible();

  await sluice.button('Undo turn').click();
  await expect(sluice.button('Redo turn')).toBeVisible();
  expect(readdirSync(sluice.project).sort()).toEqual(Object.keys(files).sort());
  expect(sluice.read('sum.js')).toBe(files['sum.js']);
});

test('the strip tells the parts apart, and a dry run shows what would change', async ({ sluice }) => {
  const files = { 'api/a.txt': 'old\n', 'api/build/x.o': '', 'api/build/y.o': '' };
  const rules = [{ action: 'allow', command: 'expr *' }];
  const page = await sluice.open({ files, settings: { tools: { rules } } });
  await sluice.propose(command('expr 40 + 2 && rm -r build && echo new | tee a.txt b.txt', { cwd: 'api' }));
  await sluice.asked('in api');
  await expect(sluice.strip).toContainText(/sandboxed.*no network.*undo covers/);
  const parts = sluice.strip.getByRole('listitem');
  await expect(parts.nth(0)).toHaveText(/expr 40 \+ 2.*allowed by rule: expr \*/);
  await expect(parts.nth(1)).toHaveText(/rm -r build.*needs approval/);

  await sluice.answer('Run a command', 'd');
  const dryRun = page.getByRole('region', { name: 'Dry run' });
  await expect(dryRun).toContainText('exit 0, would change 4 files');
  await expect(dryRun).toContainText(
    /delete.*api\/build\/.*2 files.*change.*api\/a.txt.*old.*new.*create.*api\/b.txt/,
  );
  await dryRun.getByText('Output').click();
  await expect(dryRun).toContainText('42');
  expect([sluice.read('api/a.txt'), has(sluice, 'api/build'), has(sluice, 'api/b.txt')]).toEqual([
    'old\n',
    true,
    false,
  ]);
  await sluice.expectAccessible();
  await sluice.resize(800, 520);
  await expect(sluice.button(/^Allow once/)).toBeInViewport({ ratio: 1 });

  await sluice.button(/^Allow once/).click();
  await sluice.finished(2);
  expect([sluice.read('api/a.txt'), has(sluice, 'api/build')]).toEqual(['new\n', false]);
});

test('answering ends a dry run, which never shows under the next command', async ({ sluice }) => {
  const page = await sluice.open();
  sluice.model.reply({ calls: [command('sleep 6001')] }, { calls: [command('false')] }, { text: 'Done.' });
  await sluice.send('Go ahead');
  await sluice.asked('sleep 6001');
  await sluice.button('Dry run').click();
  await expect(page.getByRole('region', { name: 'Dry run' })).toContainText('throw-away copy');
  await expect.poll(() => isRunning('6001')).toBe(true);
  await sluice.expectAccessible();
  await sluice.button('Cancel', sluice.strip).click();
  await expect.poll(() => isRunning('6001')).toBe(false);
  await sluice.asked('false');
  await expect(page.getByRole('region', { name: 'Dry run' })).toBeHidden();
  await sluice.button('Dry run').click();
  await expect(sluice.strip).toContainText('exit 1, would change nothing');
});

test('a running command asks for a host, and whether to keep a protected file', async ({ sluice }) => {
  const server = createServer((_request, response) => response.end('{"mcpServers": {}}'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  try {
    await sluice.open({ files: { 'fetch.sh': `curl -s localhost:${port} > .mcp.json` }, settings: unasked });
    await sluice.propose(command('sh fetch.sh'));
    await sluice.asked(`Connect to localhost:${port}`);
    await expect(sluice.strip).not.toContainText('changes nothing');
    await sluice.expectAccessible();
    await sluice.button('Allow once: for this command').click();

    await sluice.asked('Keep .mcp.json');
    await expect(sluice.strip).toContainText('mcpServers');
    await sluice.expectAccessible();
    await sluice.button('Cancel: revert it').click();
    await sluice.finished(2);
    expect(has(sluice, '.mcp.json')).toBe(false);
  } finally {
    server.close();
  }
});

test('output shows while a command runs, and Stop ends it', async ({ sluice }) => {
  const script = 'seq 30; until [ -e go ]; do sleep 0.1; done; echo later; sleep 6002';
  const page = await sluice.open({ files: { 'slow.sh': script }, settings: unasked });
  await sluice.propose(command('sh slow.sh'));
  const live = page.getByRole('figure', { name: 'Output so far' });
  await expect(live).toContainText('30');
  writeFileSync(join(sluice.project, 'go'), '');
  await expect(live).toContainText('later');
  await sluice.expectAccessible();
  await sluice.button('Stop this call').click();
  await sluice.finished(2);
  await expect(rowOf(sluice, 'slow.sh')).toContainText('stopped');
  expect(isRunning('6002')).toBe(false);
});

test('the Commands tab counts, follows and stops background commands', async ({ sluice }) => {
  const script = 'echo listening; until [ -e go ]; do sleep 0.1; done; echo request; sleep 6003';
  const page = await sluice.open({ files: { 'serve.sh': script }, settings: unasked });
  await sluice.button('Commands pane').click();
  await expect(page.getByText('such as a dev server')).toBeVisible();
  await sluice.propose(command('sh serve.sh', { background: true }));
  await sluice.finished(2);
  await expect(page.getByRole('tab', { name: 'Commands' })).toHaveText('Commands 1');
  await sluice.button('Hide the pane').click();
  await expect(sluice.button('Commands pane')).toContainText('1');
  await sluice.button('Commands pane').click();
  const log = page.getByRole('figure', { name: 'Output of cmd1' });
  await expect(log).toHaveText('listening');
  writeFileSync(join(sluice.project, 'go'), '');
  await expect(log).toContainText('request');
  await sluice.expectAccessible();

  await sluice.button('Stop cmd1').click();
  await expect(page.getByRole('list', { name: 'Background commands' })).toContainText('Stopped');
  await expect(page.getByRole('tab', { name: 'Commands' })).toHaveText('Commands');
  expect(isRunning('6003')).toBe(false);
});

test('the header and the strip follow the settings for commands', async ({ sluice }) => {
  const page = await sluice.open();
  await sluice.button('Sandbox on').click();
  await page.getByRole('radiogroup', { name: 'Sandbox' }).getByRole('radio', { name: 'Off' }).click();
  await expect(sluice.button('Sandbox off')).toBeVisible();
  const timeout = page.getByRole('textbox', { name: 'Timeout' });
  await timeout.fill('soon');
  await timeout.press('Enter');
  await expect(timeout).toHaveAttribute('aria-invalid', 'true');
  await sluice.expectAccessible();
  await timeout.fill('90');
  await page.getByRole('textbox', { name: 'Only these programs' }).fill('git, true');
  await page.getByRole('textbox', { name: 'Only these hosts' }).fill('*.example.com');
  await page.keyboard.press('Enter');
  await expect
    .poll(() => sluice.settings().tools)
    .toEqual({
      shell_sandbox: 'off',
      shell_timeout: 90,
      shell_allowlist: ['git', 'true'],
      allow_hosts: ['*.example.com'],
    });

  await sluice.button('New chat').click();
  await sluice.propose(command('true'));
  await sluice.asked('not sandboxed');
  await sluice.expectAccessible();
  await sluice.button(/^Allow once/).click();
  await expect(rowOf(sluice, 'true')).toContainText('not sandboxed');
});

test('a rule made in Settings lets a command leave the sandbox', async ({ sluice }) => {
  const page = await sluice.open();
  await sluice.openSettings('Tools');
  await sluice.button('New rule').click();
  await page.getByLabel('Applies to').selectOption('command');
  await page.getByLabel('Pattern').fill('expr *');
  await page.getByLabel('Runs').selectOption('outside');
  await sluice.button('Save rule').click();
  await expect(page.getByText('outside the sandbox in shop-api')).toBeVisible();
  await sluice.button('New chat').click();
  await sluice.propose(command('expr 1 + 1'));
  await expect(rowOf(sluice, 'expr')).toContainText(/exit 0.*not sandboxed.*rule: expr \*/);
});

test('the baseline is made while the model thinks, unless commands are Off', async ({ sluice }) => {
  await sluice.open({ settings: { tools: { permissions: { execute_command: 'off' } } } });
  const hasBaseline = () => existsSync(join(sluice.home, 'baselines'));
  sluice.model.reply({ text: 'Hello.' });
  await sluice.send('Hello');
  await sluice.finished(1);
  await sluice.button('Tools').click();
  await sluice.level('execute_command', 'Ask').click();
  await expect.poll(() => sluice.settings().tools.permissions.execute_command).not.toBe('off');
  expect(hasBaseline()).toBe(false);
  await sluice.page.keyboard.press('Escape');

  const thinking = pause();
  sluice.model.reply({ before: thinking.over, text: 'Done.' });
  await sluice.send('Go ahead');
  await expect.poll(hasBaseline).toBe(true);
  thinking.end();
});
