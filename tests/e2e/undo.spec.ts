import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, pause, read, test, write, type Sluice } from '#tests/support/window.ts';

const permissions = { read_file: 'full', write_file: 'full', delete_path: 'full' };
const launch = { files: { 'a.txt': 'old a\n', 'b.txt': 'old b\n' }, settings: { tools: { permissions } } };

const rowOf = (sluice: Sluice, text: string) => sluice.conversation.locator('.call', { hasText: text });
const changesOf = (sluice: Sluice) => sluice.page.getByRole('region', { name: 'Changed files' });

test('undoes and redoes a call and a turn, and still shows so after a restart', async ({ sluice }) => {
  await sluice.open(launch);
  await sluice.propose(write('a.txt'), write('b.txt'), write('deep/er/c.txt'));
  await expect(sluice.conversation).toContainText('3 files changed');

  await sluice.button('Undo this call', rowOf(sluice, 'a.txt')).click();
  await expect(rowOf(sluice, 'a.txt')).toContainText('Undone');
  await expect(sluice.button('Redo this call')).toBeFocused();
  await expect(sluice.conversation).toContainText('3 files changed, 1 undone');
  expect([sluice.read('a.txt'), sluice.read('b.txt')]).toEqual(['old a\n', 'new\n']);
  await sluice.expectAccessible();

  await sluice.button('Undo turn').click();
  await expect(sluice.conversation).toContainText('Changes to 3 files undone');
  expect(existsSync(join(sluice.project, 'deep'))).toBe(false);

  await sluice.app.close();
  await sluice.launch();
  await sluice.button('Redo turn').click();
  await expect(sluice.button('Undo this call')).toHaveCount(3);
  expect(['a.txt', 'b.txt', 'deep/er/c.txt'].map((file) => sluice.read(file))).toEqual(
    Array(3).fill('new\n'),
  );
});

test('offers no undo until the turn has ended', async ({ sluice }) => {
  await sluice.open(launch);
  const thinking = pause();
  sluice.model.reply({ calls: [write('a.txt')] }, { before: thinking.over, text: 'Done.' });
  await sluice.send('Go ahead');
  await expect(sluice.button('Undo this call')).toBeDisabled();
  await expect(sluice.button('Undo turn')).toHaveCount(0);
  thinking.end();
  await expect(sluice.button('Undo turn')).toBeEnabled();
});

test('a conflict changes nothing until the user leaves the file or overwrites it', async ({ sluice }) => {
  const page = await sluice.open(launch);
  await sluice.propose(write('a.txt'), write('b.txt'));
  await sluice.finished(2);
  writeFileSync(join(sluice.project, 'a.txt'), 'mine\n');
  const dialog = page.getByRole('dialog', { name: '1 file is in conflict' });
  const contents = () => [sluice.read('a.txt'), sluice.read('b.txt')];

  await sluice.button('Undo turn').click();
  await expect(dialog).toContainText(/a\.txt has changed since.*mine.*old a/);
  await sluice.expectAccessible();
  await expect(sluice.button('Cancel', dialog)).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(dialog).toBeHidden();
  expect(contents()).toEqual(['mine\n', 'new\n']);

  await sluice.button('Undo turn').click();
  await sluice.button('Leave this file').click();
  await expect(sluice.conversation).toContainText('2 files changed, 1 undone');
  expect(contents()).toEqual(['mine\n', 'old b\n']);

  await sluice.button('Undo turn').click();
  await sluice.button('Overwrite', dialog).click();
  await expect(sluice.conversation).toContainText('Changes to 2 files undone');
  expect(contents()).toEqual(['old a\n', 'old b\n']);

  await sluice.button('Redo turn').click();
  await expect.poll(contents).toEqual(['mine\n', 'new\n']);
});

test('the Changes view shows a turn or the chat, reverts a file, and opens it', async ({ sluice }) => {
  const page = await sluice.open(launch);
  await sluice.propose(write('a.txt', 'first\n'), write('b.txt'));
  await sluice.finished(2);
  await sluice.propose(write('a.txt', 'second\n'));
  await expect(sluice.conversation).toContainText('1 file changed');
  const changes = changesOf(sluice);

  await sluice.button('Review').last().click();
  await expect(changes.getByRole('figure')).toHaveText([/first.*second/]);
  await changes.getByRole('combobox').selectOption('The whole chat');
  await expect(changes.getByRole('figure')).toHaveText([/old a.*second/, /old b.*new/]);

  await sluice.button('Revert a.txt').click();
  await expect(changes).toContainText('2 files changed, 1 undone');
  expect([sluice.read('a.txt'), sluice.read('b.txt')]).toEqual(['old a\n', 'new\n']);
  await sluice.expectAccessible();
  await sluice.button('Redo all').click();
  await expect(sluice.button('Revert a.txt')).toBeVisible();
  expect(sluice.read('a.txt')).toBe('second\n');

  await sluice.button('Open a.txt').click();
  await expect(page.locator('.cm-content')).toContainText('second');
  await sluice.button('b.txt', sluice.conversation).click();
  await expect(page.locator('.cm-content')).toContainText('new');
});

test('of thousands of files, only those in view are rendered, and all can be reverted', async ({
  sluice,
}) => {
  const names = Array.from({ length: 2000 }, (_, index) => `build/${1000 + index}.js`);
  await sluice.open({ ...launch, files: Object.fromEntries(names.map((name) => [name, `// ${name}\n`])) });
  await sluice.propose({ tool: 'delete_path', args: { path: 'build', recursive: true } });
  await sluice.button('Review').click();
  const changes = changesOf(sluice);
  await expect(changes).toContainText('2,000 files changed');
  await sluice.button(/^1000\.js/, changes).click();
  await expect(changes.getByRole('figure')).toHaveText([/\/\/ build\/1000\.js/]);
  expect(await sluice.button(/^Revert build/).count()).toBeLessThan(60);
  await sluice.button('Revert all').click();
  await expect(changes).toContainText('Changes to 2,000 files undone');
  expect(sluice.read('build/2999.js')).toBe('// build/2999.js\n');
});

test('an image in a result shows when its row is expanded', async ({ sluice }) => {
  const page = await sluice.open(launch);
  await page.screenshot({
    path: join(sluice.project, 'shot.png'),
    scale: 'css',
    clip: { x: 0, y: 0, width: 40, height: 30 },
  });
  await sluice.propose(read('shot.png'));
  await sluice.finished(2);
  await sluice.button('Details').click();
  const canvas = page.getByRole('figure', { name: 'Image, 40 by 30 pixels' }).locator('canvas');
  const opacity = (element: HTMLCanvasElement) => element.getContext('2d')?.getImageData(5, 5, 1, 1).data[3];
  expect(await canvas.evaluate(opacity)).toBe(255);
});
