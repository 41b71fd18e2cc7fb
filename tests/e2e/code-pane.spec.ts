import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Sluice } from '#tests/support/window.ts';

const FILES = {
  '.gitignore': 'dist/\n',
  'dist/out.js': '',
  'docs/my notes.md': '# Notes\n',
  'src/cart.ts': 'export const cart = [];\n',
  'src/total.ts': '// Sums\nexport function total(): number {\n  return 0;\n}\n',
};

const row = ({ page }: Sluice, name: string) => page.getByRole('treeitem', { name, exact: true });
const editor = ({ page }: Sluice, path: string) => page.getByRole('textbox', { name: `Text of ${path}` });

test('the tree follows the disk and git, and works from the keyboard', async ({ sluice }) => {
  const page = await sluice.open({ files: FILES });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
      cwd: sluice.project,
    });
  await sluice.button('Files pane').click();
  await expect(row(sluice, 'dist, ignored')).toBeVisible();
  git('init', '-qb', 'trunk');
  git('add', '.');
  git('commit', '-qm', 'Start');
  await expect(page.getByTitle('Branch: trunk')).toBeVisible();

  await page.getByRole('tree').focus();
  for (const key of ['End', 'ArrowUp', 'ArrowRight']) await page.keyboard.press(key);
  await expect(row(sluice, 'cart.ts')).toBeVisible();
  writeFileSync(join(sluice.project, 'src/cart.ts'), 'changed\n');
  writeFileSync(join(sluice.project, 'src/new.ts'), '');
  rmSync(join(sluice.project, 'src/total.ts'));
  await expect(row(sluice, 'cart.ts, modified').locator('[data-letter=M]')).toBeVisible();
  await expect(row(sluice, 'new.ts, untracked').locator('[data-letter=U]')).toBeVisible();
  await expect(row(sluice, 'src, holds changes')).toBeVisible();
  await expect(page.getByRole('treeitem', { name: 'total.ts' })).toBeHidden();
  for (const key of ['ArrowRight', 'Enter']) await page.keyboard.press(key);
  await expect(editor(sluice, 'src/cart.ts')).toBeFocused();
  await sluice.expectAccessible();

  git('checkout', '-qb', 'next');
  git('commit', '-qam', 'Change');
  await expect(page.getByTitle('Branch: next')).toBeVisible();
  await expect(row(sluice, 'cart.ts')).toBeVisible();
});

test('files are made, renamed and trashed from the tree, and their tabs follow', async ({ sluice }) => {
  const page = await sluice.open({ files: FILES });
  await sluice.button('Files pane').click();
  await row(sluice, 'src').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'New file' }).click();
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused();
  await page.keyboard.type('cart.ts\n');
  await expect(page.getByRole('alert')).toContainText('src/cart.ts already exists');
  await sluice.expectAccessible();
  await page.getByLabel('Name', { exact: true }).fill('tax.ts');
  await page.keyboard.press('Enter');
  await expect(editor(sluice, 'src/tax.ts')).toBeFocused();
  await page.keyboard.type('rate');

  await page.getByRole('tree').press('F2');
  await page.keyboard.type('vat\n');
  await expect(editor(sluice, 'src/vat.ts')).toHaveText('rate');
  await page.keyboard.press('ControlOrMeta+s');
  await expect.poll(() => sluice.read('src/vat.ts')).toBe('rate');
  expect(existsSync(join(sluice.project, 'src/tax.ts'))).toBe(false);

  // The real trash belongs to whoever runs the tests.
  await sluice.app.evaluate(
    ({ shell }, bin) => {
      shell.trashItem = (path) => process.getBuiltinModule('fs/promises').rename(path, bin);
    },
    join(sluice.root, 'bin'),
  );
  await row(sluice, 'vat.ts').click();
  await page.getByRole('tree').press('Delete');
  await sluice.button('Move to trash').click();
  await expect(row(sluice, 'vat.ts')).toBeHidden();
  expect(sluice.read('../bin')).toBe('rate');
});

test('the pane is resized, remembered, and leaves room for the chat at 800 px', async ({ sluice }) => {
  let page = await sluice.open({ files: FILES });
  const width = async () => (await page.getByRole('complementary').boundingBox())?.width;
  await sluice.resize(1200, 700);
  await page.keyboard.press('ControlOrMeta+b');
  const edge = (await page.getByRole('separator').boundingBox())!;
  await page.mouse.move(edge.x + 3, 300);
  await page.mouse.down();
  await page.mouse.move(768, 300);
  await page.mouse.up();
  await expect(page.getByRole('separator')).toHaveAttribute('aria-valuenow', '432');
  await page.getByRole('separator').press('ArrowRight');
  await expect.poll(width).toBe(400);

  await sluice.app.close();
  page = await sluice.launch();
  await expect.poll(width).toBe(400);
  await sluice.resize(800, 600);
  for (const name of ['Send', 'Hide the pane'])
    await expect(sluice.button(name)).toBeInViewport({ ratio: 1 });
  await sluice.expectAccessible();
  await sluice.button('Hide the pane').click();
  await expect(sluice.message).toBeFocused();
  await expect(sluice.button('Settings')).toBeVisible();
});

test('quick open finds a file by a few letters and goes to a line', async ({ sluice }) => {
  const page = await sluice.open({ files: FILES });
  await page.keyboard.press('ControlOrMeta+p');
  await expect(page.getByRole('option')).toHaveCount(4);
  await sluice.expectAccessible();
  await page.keyboard.type('zzz');
  await expect(page.getByText('No file matches.')).toBeVisible();
  await page.getByRole('combobox').fill('');
  await page.keyboard.type('stot:3\n');
  await expect(editor(sluice, 'src/total.ts')).toBeFocused();
  await expect(page.locator('.cm-activeLine')).toHaveText('  return 0;');
});

test('a mention and a dropped file put only the path in the message', async ({ sluice }) => {
  const page = await sluice.open({ files: FILES });
  await sluice.message.pressSequentially('Mail a@b, see @tot');
  await expect(page.getByRole('option')).toHaveText(['total.ts src']);
  await sluice.expectAccessible();
  await page.keyboard.press('Enter');
  await expect(sluice.message).toHaveValue('Mail a@b, see src/total.ts ');

  const { x, y } = (await sluice.message.boundingBox())!;
  const files = [join(sluice.project, 'docs/my notes.md'), sluice.settingsPath];
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    const data = { items: [], files, dragOperationsMask: 1 };
    await session.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 10, data });
  }
  const message = `Mail a@b, see src/total.ts \`docs/my notes.md\` ${sluice.settingsPath} `;
  await expect(sluice.message).toHaveValue(message);

  sluice.model.reply({ text: 'Seen.' });
  await page.keyboard.type('@cart');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Enter');
  await sluice.finished(1);
  await expect(sluice.conversation).toContainText('@cart');
  expect(JSON.stringify(sluice.model.requests)).not.toContain('Sums');
});

test('paths in a reply open the files that exist', async ({ sluice }) => {
  const page = await sluice.open({ files: FILES });
  sluice.model.reply({
    text: 'See `src/total.ts:2` and [`notes.md`](docs/my%20notes.md#top), not `src/gone.ts` or `../home/settings.json`.',
  });
  await sluice.send('Where?');
  const links = sluice.conversation.getByRole('link');
  await expect(links).toHaveText(['src/total.ts:2', 'notes.md']);
  await links.first().click();
  await expect(page.locator('.cm-activeLine')).toContainText('export function total');
  await links.last().click();
  await expect(editor(sluice, 'docs/my notes.md')).toContainText('# Notes');
  await sluice.expectAccessible();
});

test('a long reply shows to its end, with its last code coloured and ready to copy', async ({ sluice }) => {
  await sluice.open();
  const steps = Array.from({ length: 150 }, (_, step) => `Step:\n\n\`\`\`ts\nconst step = ${step};\n\`\`\``);
  sluice.model.reply({ text: steps.join('\n\n') });
  await sluice.send('How?');
  const blocks = sluice.conversation.locator('.code-block');
  await expect(blocks).toHaveCount(150);
  await expect(blocks.last().locator('.hljs-number')).toHaveText('149');
  await expect(sluice.button('Copy code', blocks.last())).toBeInViewport();
});

test('the palette takes typing at once, and opens the pane', async ({ sluice }) => {
  const page = await sluice.open({ files: FILES });
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('combobox')).toBeFocused();
  await page.keyboard.type('pane: files');
  await expect(page.getByRole('option')).toHaveCount(1);
  await page.keyboard.press('Enter');
  await expect(row(sluice, 'src')).toBeVisible();
});

test('a recent project opens from the sidebar, and one that is gone says so', async ({ sluice }) => {
  const page = await sluice.open({ files: FILES });
  const other = join(sluice.root, 'other');
  mkdirSync(other);
  await sluice.button('Files pane').click();
  await sluice.willPickFolder(other);
  await sluice.button('Open folder').click();
  await expect(page.getByText('This folder is empty.')).toBeVisible();
  await sluice.button('Project: other').click();
  await page.getByRole('menuitem', { name: 'shop-api' }).click();
  await expect(row(sluice, 'src')).toBeVisible();
  renameSync(other, `${other}-moved`);
  await sluice.button('Project: shop-api').click();
  await page.getByRole('menuitem', { name: /^other/ }).click();
  await expect(page.getByRole('alert')).toContainText('is not a folder');
});
