import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '#tests/support/window.ts';

test('the catalog, the popover and the file follow one another', async ({ sluice }) => {
  const page = await sluice.open();
  const levels = () => sluice.settings().tools?.permissions;
  await sluice.button('Tools').click();
  const popover = page.getByRole('dialog', { name: 'Tools' });
  await sluice.level('read_file', 'Full').click();
  await expect.poll(levels).toEqual({ read_file: 'full' });
  sluice.writeSettings({ tools: { permissions: { read_file: 'full', grep: 'off' } } });
  await expect(sluice.level('grep', 'Off')).toBeChecked();
  await page.keyboard.press('Escape');

  await sluice.openSettings('Tools');
  await expect(sluice.level('read_file', 'Full')).toBeChecked();
  sluice.writeSettings({ tools: { permissions: { grep: 'full' } } });
  await expect(sluice.level('read_file', 'Ask')).toBeChecked();
  await sluice.level('edit_file', 'Off').click();
  await expect.poll(levels).toEqual({ grep: 'full', edit_file: 'off' });
  await page.keyboard.press('Escape');

  await sluice.button('Tools').click();
  await expect(sluice.level('edit_file', 'Off')).toBeChecked();
  await popover.getByRole('searchbox').fill('calcul');
  await expect(popover.getByRole('radiogroup')).toHaveCount(1);
  await sluice.button('Set all shown').click();
  await page.getByRole('menuitem', { name: 'Ask' }).click();
  await expect.poll(levels).toEqual({ grep: 'full', edit_file: 'off', calculator: 'ask' });
  await popover.getByRole('searchbox').clear();
  await sluice.button('Set all in Files').click();
  await page.getByRole('menuitem', { name: 'Defaults' }).click();
  await expect.poll(levels).toEqual({ calculator: 'ask' });
});

test('a broken file is reported with its line and left alone, and the last good policy holds', async ({
  sluice,
}) => {
  const page = await sluice.open({ settings: { tools: { permissions: { grep: 'off' } } } });
  await sluice.openSettings('Tools');
  const broken = '{\n  "theme": "dark",\n  "tools": oops\n}\n';
  writeFileSync(sluice.settingsPath, broken);
  await expect(page.getByRole('alert')).toContainText(/line 3/i);

  await sluice.level('grep', 'Full').click();
  await expect(page.getByRole('alert')).toHaveCount(2);
  await expect(sluice.level('grep', 'Off')).toBeChecked();
  expect(readFileSync(sluice.settingsPath, 'utf8')).toBe(broken);
  await sluice.expectAccessible();

  sluice.writeSettings({});
  await expect(sluice.button('Mend the file')).toBeHidden();
  await expect(sluice.level('grep', 'Ask')).toBeChecked();
});

test('a preset shows its changes before it makes them, and leaves Off tools off', async ({ sluice }) => {
  const page = await sluice.open({ settings: { tools: { permissions: { grep: 'off' } } } });
  await sluice.openSettings('Tools');
  await sluice.button('Cautious').click();
  const changes = page.getByRole('region', { name: 'What Cautious changes' }).getByRole('listitem');
  await expect(changes.filter({ hasText: 'read_file' })).toHaveText('read_fileAskFull');
  await expect(changes.filter({ hasText: /grep|edit_file/ })).toHaveCount(0);
  expect(sluice.settings().tools.permissions).toEqual({ grep: 'off' });

  await sluice.button('Apply Cautious').click();
  await expect(sluice.button('In force')).toBeVisible();
  expect(sluice.settings().tools.permissions).toMatchObject({ grep: 'off', read_file: 'full' });
});

test('rules are added, tried, edited and revoked', async ({ sluice }) => {
  const page = await sluice.open({ files: { 'src/a.ts': '' } });
  const rules = () => sluice.settings().tools?.rules ?? [];
  async function decision() {
    await page.getByLabel('Call', { exact: true }).selectOption('read_file');
    await page.getByLabel('Arguments').fill('{"path": "src/a.ts"}');
    await sluice.button(/^Check$/).click();
    return page.getByRole('status', { name: 'Decision' });
  }
  async function save() {
    await sluice.button('Save rule').click();
    await expect(sluice.button('Save rule')).toBeHidden();
  }
  await sluice.openSettings('Tools');
  await expect(await decision()).toHaveText(/^Ask/);

  await sluice.button('Add a rule for read_file').click();
  await page.getByLabel('Pattern').fill('src/**');
  await save();
  expect(rules()).toEqual([
    { action: 'allow', tool: 'read_file', path: 'src/**', workspace: sluice.project },
  ]);
  await expect(await decision()).toHaveText(/^Allow.*src\/\*\*/);

  await sluice.button('Edit rule').click();
  await page.getByLabel('Action', { exact: true }).selectOption('Deny');
  await page.getByLabel('Tool', { exact: true }).clear();
  await page.getByLabel('Where').selectOption('Everywhere');
  await save();
  expect(rules()).toEqual([{ action: 'deny', path: 'src/**' }]);
  await expect(page.getByText('any tool on path src/** everywhere')).toBeVisible();
  await expect(await decision()).toHaveText(/^Deny/);

  await sluice.button('Revoke rule').click();
  await expect.poll(rules).toEqual([]);
});

test('General saves the boundary, trusted folders, limits and theme', async ({ sluice }) => {
  const page = await sluice.open({ files: { '../library/': '' } });
  const library = join(sluice.root, 'library');
  await sluice.openSettings('General');
  await page.getByRole('radio', { name: 'Full disk' }).click();
  await expect(sluice.button('Full disk')).toBeVisible();
  await page.getByRole('switch', { name: 'Lock to the workspace' }).click();
  await expect(sluice.button('Workspace only')).toBeVisible();
  await expect(page.getByRole('radio', { name: 'Full disk' })).toBeDisabled();
  await page.getByRole('switch', { name: 'Limit long results' }).click();
  await sluice.willPickFolder(library);
  await sluice.button('Trust a folder').click();
  await expect
    .poll(() => sluice.settings().tools)
    .toEqual({
      trust_mode: 'trust_all',
      restrict_to_workspace: true,
      limit_results: false,
      trusted_dirs: [library],
    });
  await sluice.button('Stop trusting').click();
  await expect(page.getByText('None yet.')).toBeVisible();

  await page.getByRole('radio', { name: 'Dark' }).click();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(17, 20, 22)');
  await page.getByRole('radio', { name: 'Light' }).click();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(253, 253, 252)');
});

test('a provider is added, tested, used with its key and removed', async ({ sluice }) => {
  const page = await sluice.open({ settings: { providers: {}, model: undefined } });
  await sluice.openSettings('Models');
  await sluice.button('Add a provider').click();
  await page.getByLabel('Name').fill('work');
  await page.getByLabel('Address').fill(sluice.model.url);
  await page.getByLabel('API key').fill('key-for-tests');
  await sluice.button('Save').click();
  await expect(page.getByText('key saved')).toBeVisible();
  expect(readFileSync(sluice.settingsPath, 'utf8')).not.toContain('key-for-tests');

  const listing = { status: 200, body: { data: [{ id: 'team/coder', max_model_len: 32_000 }] } };
  sluice.model.pages['/v1/models'] = { status: 401, body: { error: { message: 'Wrong key' } } };
  await sluice.button('Test connection').click();
  await expect(page.getByRole('alert')).toContainText(/key/i);
  sluice.model.pages['/v1/models'] = listing;
  await sluice.button('Test connection').click();
  await expect(page.getByText('Connected. 1 model: team/coder')).toBeVisible();

  await sluice.button('Choose a model').click();
  await page.getByRole('option', { name: 'team/coder' }).click();
  await expect(sluice.button('Model: team/coder')).toBeVisible();
  expect(sluice.settings()).toMatchObject({
    model: 'work/team/coder',
    providers: { work: { context_window: 32_000 } },
  });

  // Saving the form with the key's field empty keeps the key.
  await sluice.button('Edit work').click();
  await sluice.button('Save').click();
  await expect(page.getByText('key saved')).toBeVisible();
  await sluice.button('Close').click();
  sluice.model.reply({ text: 'Hello.' });
  await sluice.send('Hi');
  await sluice.finished(1);
  expect(sluice.model.exchanges[0]?.headers.authorization).toBe('Bearer key-for-tests');

  await sluice.openSettings('Models');
  await sluice.button('Remove work').click();
  await sluice.button('Remove', page.getByRole('dialog')).click();
  await expect(sluice.button('Choose a model')).toBeVisible();
  expect(sluice.settings().providers?.work).toBeUndefined();
});
