import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '#tests/support/processes.ts';
import { command, expect, pause, test, write, type Sluice } from '#tests/support/window.ts';

test.skip(process.platform !== 'linux', 'These speak to a POSIX shell and read /proc.');

const screenOf = (sluice: Sluice) => sluice.page.locator('.xterm-rows');
const inputOf = (sluice: Sluice) => sluice.page.getByRole('textbox', { name: 'Terminal input' });

/** With a home of its own, so that the user's start-up files and history stay out of it. */
async function openTerminal(sluice: Sluice, settings = {}) {
  mkdirSync(join(sluice.root, 'user'));
  sluice.env = { SHELL: '/bin/bash', HOME: join(sluice.root, 'user'), MY_TOKEN: 'mine', ...sluice.env };
  const page = await sluice.open({ settings });
  await sluice.button('Terminal pane').click();
  await expect(inputOf(sluice)).toBeFocused();
  return page;
}

async function enter(sluice: Sluice, line: string, expected?: string | RegExp) {
  await sluice.page.keyboard.type(`${line}\n`);
  if (expected) await expect(screenOf(sluice)).toContainText(expected);
}

test('runs the user’s shell in the workspace, in colour, and follows the window’s size', async ({
  sluice,
}) => {
  await openTerminal(sluice);
  await enter(sluice, 'echo "[${PWD##*/} $MY_TOKEN $SLUICE_HOME$ELECTRON_RUN_AS_NODE]"', '[shop-api mine ]');
  await enter(sluice, 'touch ../outside; printf "\\e[38;2;200;0;0;48;2;255;255;255mR%sD\\e[0m\\n" E', 'RED');
  await expect(screenOf(sluice).getByText('RED')).toHaveCSS('color', 'rgb(200, 0, 0)');
  expect(existsSync(join(sluice.root, 'outside'))).toBe(true);

  await sluice.expectAccessible();
  await expect(screenOf(sluice)).toHaveCSS('color', 'rgb(229, 233, 234)');
  await sluice.useTheme('light');
  await expect(screenOf(sluice)).toHaveCSS('color', 'rgb(26, 32, 34)');

  await sluice.resize(900, 540);
  await expect(async () => {
    await enter(sluice, 'stty size > size');
    expect(parseInt(sluice.read('size'))).toBe(await screenOf(sluice).locator('> div').count());
    expect(parseInt(sluice.read('size'))).toBeLessThan(30);
  }).toPass();
});

test('keeps several, with their output, across tabs and a reload; ends them on close and quit', async ({
  sluice,
}) => {
  const page = await openTerminal(sluice);
  await enter(sluice, 'echo one$((1)); sleep 7001', 'one1');
  await sluice.button('New terminal').click();
  await enter(sluice, 'echo two$((2)); sleep 7002 &', 'two2');
  await page.getByRole('tab', { name: 'Files' }).click();
  await page.getByRole('tab', { name: 'Terminal' }).click();
  await expect(inputOf(sluice)).toBeFocused();
  await sluice.button(/^bash 1/).click();
  await expect(screenOf(sluice)).toContainText('one1');

  await page.reload();
  await expect(screenOf(sluice)).toContainText('two2');
  await expect(inputOf(sluice)).not.toBeFocused();
  await sluice.button('Close bash 1').click();
  await expect.poll(() => isRunning('7001')).toBe(false);
  await enter(sluice, 'echo three$((3))', 'three3');
  expect(isRunning('7002')).toBe(true);
  await sluice.app.close();
  expect(isRunning('7002')).toBe(false);
  await sluice.launch();
});

test('a shell that ends well closes its tab, and one that fails says so', async ({ sluice }) => {
  const page = await openTerminal(sluice);
  await enter(sluice, 'exit 3');
  await expect(page.getByRole('alert')).toContainText('exit code 3');
  await sluice.expectAccessible();
  await sluice.button('Try again').click();
  await enter(sluice, 'exit');
  await expect(page.getByText('No terminal is open')).toBeVisible();
});

test('its keys never answer the strip, which leaves it the focus until the user goes', async ({ sluice }) => {
  const page = await openTerminal(sluice);
  await page.keyboard.press('Control+Backquote');
  await expect(sluice.message).toBeFocused();
  const thinking = pause();
  sluice.model.reply({ before: thinking.over, calls: [write('a.txt')] }, { text: 'Done.' });
  await sluice.send('Go ahead');
  await page.keyboard.press('Control+Backquote');
  await enter(sluice, 'cat -v');
  thinking.end();
  await sluice.asked('a.txt');
  // Long enough for the strip to take the focus, if it were going to.
  await page.waitForTimeout(1000);
  for (const key of ['1', '2', '3', 'Escape', 'Alt+1', 'Control+k', 'Enter']) await page.keyboard.press(key);
  await expect(screenOf(sluice)).toContainText('123^[^[1^K');

  // Nor do keys that are still coming when the shell ends.
  await page.keyboard.press('Control+d');
  await enter(sluice, 'exit');
  await expect(page.getByText('No terminal is open')).toBeVisible();
  for (const key of ['1', 'Alt+1']) await page.keyboard.press(key);
  await page.keyboard.press('Control+Backquote');
  await sluice.answer('a.txt', '3');
  await sluice.finished(2);
  expect(existsSync(join(sluice.project, 'a.txt'))).toBe(false);
});

test('copies, pastes, and opens a link with Ctrl held', async ({ sluice }) => {
  const page = await openTerminal(sluice);
  await sluice.app.evaluate(({ shell, clipboard }) => {
    shell.openExternal = async (url) => clipboard.writeText(`opened ${url}`);
    return clipboard.writeText('clear; echo pasted$((6*7)); echo http://localhost:$((4000))/docs');
  });
  const copied = () => sluice.app.evaluate(({ clipboard }) => clipboard.readText());
  await page.keyboard.press('Control+Shift+V');
  await expect(screenOf(sluice)).toContainText('/docs');
  await enter(sluice, '', 'pasted42');
  const position = { x: 20, y: 5 };
  await screenOf(sluice).getByText('pasted42').dblclick({ position, force: true });
  await page.keyboard.press('Control+Shift+C');
  await expect.poll(copied).toBe('pasted42');

  const link = screenOf(sluice).getByText('localhost:4000');
  await link.hover({ position, force: true });
  await expect(page.getByTitle('opens http://localhost:4000/docs')).toBeVisible();
  await link.click({ position, force: true, modifiers: ['Control'] });
  await expect.poll(copied).toBe('opened http://localhost:4000/docs');
});

test('a flood loses nothing, and an endless one leaves the chat working and can be interrupted', async ({
  sluice,
}) => {
  const page = await openTerminal(sluice);
  await enter(sluice, 'seq 200000', '199999200000');
  await enter(sluice, 'yes flood7003', 'flood7003flood7003');
  sluice.model.reply({ text: 'Still here.' });
  await sluice.send('Hello');
  await expect(sluice.conversation).toContainText('Still here.');
  await page.keyboard.press('Control+Backquote');
  await expect(inputOf(sluice)).toBeFocused();
  await page.keyboard.press('Control+c');
  await enter(sluice, 'echo calm$((1))', 'calm1');
});

test('the model’s commands inherit no way into a terminal', async ({ sluice }) => {
  await openTerminal(sluice, { tools: { permissions: { execute_command: 'full' } } });
  await enter(sluice, 'echo ready$((1))', 'ready1');
  await sluice.propose(command('ls -l /proc/self/fd'));
  await sluice.finished(2);
  const [listing] = sluice.model.toolResults();
  expect(listing).toContain('0 -> /dev/null');
  expect(listing).not.toMatch(/ptmx|\/pts\//);
});
