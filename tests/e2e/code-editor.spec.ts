import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, write, type Sluice } from '#tests/support/window.ts';

async function openFile(sluice: Sluice, name: string) {
  if (!(await sluice.page.getByRole('tree').isVisible())) await sluice.button('Files pane').click();
  await sluice.page.getByRole('treeitem', { name }).click();
  return sluice.page.getByRole('textbox', { name: `Text of ${name}` });
}

async function edit(sluice: Sluice, name: string, typed: string) {
  const editor = await openFile(sluice, name);
  await expect(editor).toBeFocused();
  await sluice.page.keyboard.type(typed);
  await expect(sluice.button(`${name}, unsaved`)).toBeVisible();
  return editor;
}

test('the editor colours, searches, goes to a line and saves in the file’s own format', async ({
  sluice,
}) => {
  const page = await sluice.open({ files: { 'a.ts': '\ufeffconst a = 1;\r\n// two\nlet c = "x";\r\n' } });
  const editor = await edit(sluice, 'a.ts', '// top\n');
  await expect(page.getByText('BOM · Mixed line endings')).toBeVisible();
  const colour = (word: string) =>
    editor.getByText(word, { exact: true }).evaluate((span) => getComputedStyle(span).color);
  expect(await colour('const')).not.toBe(await colour('"x"'));

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('two\n');
  await sluice.expectAccessible();
  await page.keyboard.press('Escape');
  await page.keyboard.type('2');
  await page.keyboard.press('Control+g');
  await sluice.expectAccessible();
  await page.keyboard.type('4\n');
  await expect(editor).toBeFocused();
  await page.keyboard.type('export ');
  await page.keyboard.press('ControlOrMeta+s');
  await expect(sluice.button('a.ts, unsaved')).toBeHidden();
  expect(sluice.read('a.ts')).toBe('\ufeff// top\r\nconst a = 1;\r\n// 2\nexport let c = "x";\r\n');
});

test('a clean tab follows the disk and the model, and typing in it answers no approval', async ({
  sluice,
}) => {
  const page = await sluice.open({ files: { 'a.txt': 'one\n' } });
  const editor = await openFile(sluice, 'a.txt');
  await expect(editor).toHaveText('one');
  writeFileSync(join(sluice.project, 'a.txt'), 'two\n');
  await expect(editor).toHaveText('two');

  await sluice.propose(write('a.txt', 'three\n'));
  await sluice.asked('a.txt');
  await editor.press('1');
  await expect(editor).toContainText('1');
  await page.keyboard.press('ControlOrMeta+z');
  await sluice.button(/^Allow once/).click();
  await expect(editor).toHaveText('three');
  await sluice.button(/^Undo/, sluice.conversation).last().click();
  await expect(editor).toHaveText('two');
});

test('a tab with unsaved text shows an outside change, and the user chooses', async ({ sluice }) => {
  const page = await sluice.open({ files: { 'a.txt': 'one\n' } });
  const editor = await edit(sluice, 'a.txt', 'my ');
  const choice = page.getByRole('region', { name: 'Outside change' });
  writeFileSync(join(sluice.project, 'a.txt'), 'theirs\n');
  await expect(choice.locator('.line')).toHaveText(['1 −theirs', '1 +my one']);
  await page.keyboard.press('ControlOrMeta+s');
  await sluice.expectAccessible();
  expect(sluice.read('a.txt')).toBe('theirs\n');
  await sluice.button('Overwrite with mine').click();
  await expect(choice).toBeHidden();
  expect(sluice.read('a.txt')).toBe('my one\n');

  await page.keyboard.type('other ');
  writeFileSync(join(sluice.project, 'a.txt'), 'again\n');
  await sluice.button('Discard mine').click();
  await expect(editor).toHaveText('again');

  rmSync(join(sluice.project, 'a.txt'));
  await expect(choice).toContainText('This file was deleted');
  await sluice.button('Save it again').click();
  await expect(choice).toBeHidden();
  expect(sluice.read('a.txt')).toBe('again\n');
});

test('closing a tab with unsaved text asks first', async ({ sluice }) => {
  const page = await sluice.open({ files: { 'a.txt': 'a', 'b.txt': 'b' } });
  const dialog = page.getByRole('dialog');
  const editor = await edit(sluice, 'a.txt', 'x');
  await edit(sluice, 'b.txt', 'y');
  await page.keyboard.press('ControlOrMeta+w');
  await sluice.expectAccessible();
  await sluice.button('Keep editing', dialog).click();
  await sluice.button('Close b.txt').click();
  await sluice.button('Discard', dialog).click();
  await expect(editor).toHaveText('xa');
  await sluice.button('Close a.txt').click();
  await sluice.button('Save', dialog).click();
  await expect(editor).toBeHidden();
  expect([sluice.read('a.txt'), sluice.read('b.txt')]).toEqual(['xa', 'b']);
});

test('unsaved text outlasts a reload and another project, and holds up a quit', async ({ sluice }) => {
  const page = await sluice.open({ files: { 'a.txt': 'a' } });
  const editor = await edit(sluice, 'a.txt', 'kept ');
  await page.reload();
  await expect(editor).toHaveText('kept a');

  mkdirSync(join(sluice.root, 'other'));
  await sluice.willPickFolder(join(sluice.root, 'other'));
  await editor.press('!');
  const text = await editor.innerText();
  await sluice.button('Open folder').click();
  await expect(page.getByText('kept until you return to shop-api')).toBeVisible();
  await expect(editor).toBeHidden();

  // The system's dialog is out of Playwright's reach, so it is read and answered here.
  const question = await sluice.app.evaluate(
    ({ app, dialog }) =>
      new Promise((resolve) => {
        dialog.showMessageBox = (...args: unknown[]) => {
          resolve(args[1]);
          return Promise.resolve({ response: 0, checkboxChecked: false });
        };
        app.quit();
      }),
  );
  expect(question).toMatchObject({ message: 'Quit without saving 1 file?', detail: 'shop-api: a.txt' });

  writeFileSync(join(sluice.project, 'a.txt'), 'meanwhile');
  await sluice.button('Project: other').click();
  await page.getByRole('menuitem', { name: 'shop-api' }).click();
  await expect(editor).toHaveText(text);
  await expect(page.getByText('This file changed on disk')).toBeVisible();

  await sluice.app.evaluate(({ dialog }) => {
    dialog.showMessageBox = () => Promise.resolve({ response: 1, checkboxChecked: false });
  });
  await sluice.app.close();
  expect(sluice.read('a.txt')).toBe('meanwhile');
});

test('an image is shown, and a binary or oversized file is named as such', async ({ sluice }) => {
  const picture = readFileSync(join(import.meta.dirname, '../../docs/images/approval.png'));
  const page = await sluice.open({
    files: { 'a.png': picture, 'b.png': 'text', 'c.bin': Buffer.alloc(10), 'd.log': 'x'.repeat(5 * 2 ** 20) },
  });
  await openFile(sluice, 'a.png');
  await expect(page.getByText(`${picture.readUInt32BE(16)} × ${picture.readUInt32BE(20)}`)).toBeVisible();
  await sluice.expectAccessible();
  await openFile(sluice, 'b.png');
  await expect(page.getByText('This image is damaged')).toBeVisible();
  await openFile(sluice, 'c.bin');
  await expect(page.getByText('This is a binary file of 10 bytes.')).toBeVisible();
  await openFile(sluice, 'd.log');
  await expect(page.getByText('This file is 5 MB, and the limit here is 4 MB.')).toBeVisible();
  await sluice.expectAccessible();
});
