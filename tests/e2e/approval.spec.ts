import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, pause, read, test, write } from '#tests/support/window.ts';

test('the model searches and reads, the strip shows the diff, and 1 changes the file', async ({ sluice }) => {
  const before = 'export const total = (price) => +price.toFixed(2);\n';
  const page = await sluice.open({
    files: { 'src/total.js': before },
    settings: { tools: { permissions: { grep: 'full', read_file: 'full' } } },
  });
  const edit = { path: 'src/total.js', old_text: '+price.toFixed(2)', new_text: 'toCents(price) / 100' };
  sluice.model.reply(
    { text: 'Let me look.', calls: [{ tool: 'grep', args: { pattern: 'toFixed' } }] },
    { calls: [read('src/total.js')] },
    { calls: [{ tool: 'edit_file', args: edit }] },
    { text: 'Totals now use **cents**.' },
  );
  await expect(sluice.message).toBeFocused();
  await sluice.send('Fix the rounding');

  await sluice.asked('Edit src/total.js');
  await expect(sluice.strip).toContainText('edit_file is on Ask');
  await expect(sluice.strip).toContainText('Sets edit_file to Full, in every workspace.');
  await expect(sluice.strip.getByText('+price.toFixed(2)')).toBeVisible();
  await expect(sluice.strip.getByText('toCents(price) / 100')).toBeVisible();
  for (const name of ['Allow once', 'Always', 'Cancel', 'Tools', 'Settings']) {
    await expect(sluice.button(name)).toHaveCount(1);
  }
  await expect(sluice.chats).toContainText('Waiting for you');
  await expect(page.locator('[aria-live=assertive]')).toHaveText('Approval needed: Edit src/total.js');
  expect(sluice.read('src/total.js')).toBe(before);

  await sluice.answer('Edit src/total.js', '1');
  await sluice.finished(4);
  expect(sluice.read('src/total.js')).toBe('export const total = (price) => toCents(price) / 100;\n');
  expect(sluice.settings().tools.permissions.edit_file).toBeUndefined();
  await expect(sluice.message).toBeFocused();
  await expect(sluice.conversation.locator('.call-line')).toHaveText([
    /Searched.*toFixed.*Full\d/,
    /Read src\/total.js.*Full\d/,
    /Edited src\/total.js.*once/,
  ]);
  await sluice.conversation.getByText('Edited').click();
  await expect(sluice.conversation.getByText('toCents(price) / 100')).toBeVisible();
});

test('2 saves what it says and is not asked again, until it is taken back', async ({ sluice }) => {
  const page = await sluice.open();
  await sluice.propose(write('a.txt'));
  await sluice.answer('a.txt', '2');
  await sluice.finished(2);
  expect(sluice.settings().tools.permissions.write_file).toBe('full');
  await expect(page.getByText('Saved. Sets write_file to Full')).toBeVisible();
  await sluice.button('Take it back').focus();

  await sluice.propose(write('b.txt'));
  await sluice.finished(4);
  expect(sluice.read('b.txt')).toBe('new\n');

  await sluice.button('Take it back').click();
  await expect(page.getByText('Taken back')).toBeVisible();
  await sluice.propose(write('c.txt'));
  await sluice.asked('c.txt');
});

test('3 and Esc cancel, and N sends a note with the refusal', async ({ sluice }) => {
  const page = await sluice.open();
  await sluice.propose(write('a.txt'), write('b.txt'), write('c.txt'));
  await sluice.answer('1 of 3', '3');
  await sluice.answer('1 of 2', 'Escape');
  await expect(sluice.strip).not.toContainText('1 of 2');
  await sluice.answer('Create', 'n');

  // Esc leaves the note without answering, and digits in it are text.
  const note = page.getByRole('textbox', { name: 'Note to the model' });
  await expect(note).toBeFocused();
  await page.keyboard.press('Escape');
  await sluice.answer('Create', 'n');
  await expect(note).toBeFocused();
  await page.keyboard.type('1 file is enough');
  await page.keyboard.press('Enter');

  await sluice.finished(2);
  expect(readdirSync(sluice.project)).toEqual([]);
  expect(sluice.model.toolResults().join()).toContain('1 file is enough');
  await expect(sluice.message).toBeFocused();
});

test('4 offers narrower scopes, and a chat’s own rule can be revoked in the catalog', async ({ sluice }) => {
  const page = await sluice.open();
  await sluice.propose(write('a.txt'));
  await sluice.answer('a.txt', '4');
  await expect(page.getByRole('menuitem')).toHaveCount(4);
  await page.keyboard.press('Escape');
  await sluice.answer('a.txt', '4');
  await page.getByRole('menuitem', { name: 'This chat' }).press('Enter');
  await sluice.finished(2);
  await expect(sluice.message).toBeFocused();
  await sluice.propose(write('b.txt'));
  await sluice.finished(4);
  expect(sluice.settings().tools).toBeUndefined();

  await sluice.openSettings('Tools');
  await expect(page.getByText('in the chat “Go ahead”')).toBeVisible();
  await sluice.button('Revoke rule').click();
  await expect(sluice.button('Revoke rule')).toBeHidden();
  await sluice.chats.click();
  await sluice.propose(write('c.txt'));
  await sluice.asked('c.txt');
});

test('typing while the strip appears answers nothing, and Alt+1, 2, 3 answer from the composer', async ({
  sluice,
}) => {
  const page = await sluice.open();
  const typing = pause();
  sluice.model.reply({ before: typing.over, calls: [write('a.txt')] });
  sluice.model.reply({ calls: [read('a.txt')] }, { calls: [write('b.txt')] });
  sluice.model.reply({ text: 'Done.' }, { text: 'Noted.' });
  await sluice.send('Go ahead');
  await expect(sluice.button('Stop')).toBeVisible();

  await page.keyboard.type('1');
  typing.end();
  await sluice.asked('a.txt');
  await page.keyboard.type('2 ');
  await expect(sluice.message).toHaveValue('12 ');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Sends when this turn ends')).toBeVisible();
  await page.keyboard.type('draft');
  expect(existsSync(join(sluice.project, 'a.txt'))).toBe(false);

  await page.keyboard.press('Alt+1');
  await expect.poll(() => existsSync(join(sluice.project, 'a.txt'))).toBe(true);
  for (const [text, key] of [
    ['Read a.txt', 'Alt+2'],
    ['b.txt', 'Alt+3'],
  ] as const) {
    await sluice.asked(text);
    await page.keyboard.press(key);
  }
  await sluice.finished(5);
  await expect(sluice.message).toHaveValue('draft');
  expect(sluice.settings().tools.permissions).toEqual({ read_file: 'full' });
  expect(existsSync(join(sluice.project, 'b.txt'))).toBe(false);
  expect(sluice.model.requests[4]?.messages.at(-1)?.content).toContain('12');
});

test('a message begun after the strip took the focus goes to the composer', async ({ sluice }) => {
  const page = await sluice.open();
  await sluice.propose(write('a.txt'));
  await sluice.asked('a.txt');
  // The page's clock stands still while the keys go down, however slow the machine is.
  await page.clock.install();
  for (const text of ['2 things first', 'no, wait', 'wait']) {
    await expect(sluice.strip).toBeFocused();
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 60_000);
    await page.keyboard.type(text);
    await page.clock.runFor(1000);
    await expect(sluice.message).toHaveValue(text);
    await expect(sluice.message).toBeFocused();
    await page.clock.resume();
    await sluice.message.clear();
  }
  await sluice.asked('a.txt');
  expect(sluice.settings().tools).toBeUndefined();
});

test('each call in the queue ignores keys at first, and a held key never answers the next', async ({
  sluice,
}) => {
  const page = await sluice.open();
  await sluice.propose(write('a.txt'), write('b.txt'));
  await sluice.asked('1 of 2');
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.keyboard.press('Alt+1');
  await expect(sluice.strip).not.toContainText('1 of 2');
  await expect(sluice.button('Allow once')).toBeDisabled();
  await page.keyboard.down('Alt');
  await page.keyboard.down('1');
  await page.clock.resume();
  await sluice.asked('Create');
  await page.keyboard.down('1');
  await page.keyboard.up('1');
  await page.keyboard.up('Alt');

  await sluice.button('Cancel').click();
  await sluice.finished(2);
  expect(readdirSync(sluice.project)).toHaveLength(1);
});

test('like calls are shown and answered together, and "always" releases those it covers, but no guarded one', async ({
  sluice,
}) => {
  await sluice.open({ files: { 'x.txt': 'ex', 'y.txt': 'why', '.env': 'hush' } });
  sluice.model.reply({ calls: [write('a.txt', 'alpha'), write('b.txt', 'beta')] });
  await sluice.propose(read('x.txt'), read('y.txt'), read('.env'));
  await sluice.button('Review 2 together').click();
  await expect(sluice.strip).toContainText(/a\.txt.*alpha/);
  await expect(sluice.strip).toContainText(/b\.txt.*beta/);
  await sluice.button('Allow once (all 2)').click();

  await sluice.asked('1 of 3');
  await expect(sluice.button('Review 2 together')).toBeVisible();
  await sluice.button('Always allow read_file').click();
  await sluice.asked('.env');
  await sluice.button('Cancel').click();

  await sluice.finished(3);
  expect([sluice.read('a.txt'), sluice.read('b.txt')]).toEqual(['alpha', 'beta']);
  expect(sluice.model.toolResults().slice(2).join()).toMatch(/ex.*why.*declined/s);
});

test('the whole of a long diff can be read, hidden characters show, and a changed file asks again', async ({
  sluice,
}) => {
  await sluice.open({ files: { 'gnp.exe\u202e.txt': 'old\n' } });
  const lines = Array.from({ length: 3000 }, (_, index) => `line ${index}`);
  await sluice.propose(write('gnp.exe\u202e.txt', `${lines.join('\n')}\nlast\u200b\x1b[2K\n`));
  await sluice.asked('gnp.exeU+202E.txt');
  await expect(sluice.conversation).toContainText('gnp.exeU+202E.txt');
  await expect(sluice.button('Allow once')).toBeInViewport();
  await expect(async () => {
    await sluice.strip.getByRole('figure').press('End');
    await expect(sluice.strip.getByText('lastU+200BESC[2K')).toBeInViewport({ timeout: 1000 });
  }).toPass();

  writeFileSync(join(sluice.project, 'gnp.exe\u202e.txt'), 'saved meanwhile\n');
  await sluice.button('Allow once').click();
  await sluice.asked('fresh preview');
  await expect(sluice.strip).toContainText('saved meanwhile');
});

test('a prompt in another chat or workspace stays in sight', async ({ sluice }) => {
  const page = await sluice.open({ files: { 'other/': '' } });
  await sluice.propose(write('a.txt'));
  await sluice.asked('a.txt');
  await sluice.button('New chat').click();
  const elsewhere = page.getByRole('region', { name: 'Waiting elsewhere' });
  await expect(elsewhere).toContainText('Waiting in “Go ahead”');
  await expect(sluice.strip).toBeHidden();

  await sluice.willPickFolder(join(sluice.project, 'other'));
  await sluice.button('Open folder').click();
  await expect(sluice.chats).toHaveCount(0);
  await expect(elsewhere).toContainText('Waiting in shop-api');
  await sluice.button('Show', elsewhere).click();
  await sluice.answer('a.txt', '1');
  await sluice.finished(2);
  expect(sluice.read('a.txt')).toBe('new\n');
});
