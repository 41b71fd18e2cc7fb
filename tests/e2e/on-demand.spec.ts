import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '#tests/support/window.ts';

const TOOL = 'plugin__word_count';

test('a plugin is enabled in Settings, found by the model, and asks before it runs', async ({ sluice }) => {
  const page = await sluice.open();
  cpSync(join(import.meta.dirname, '../../examples/plugins'), join(sluice.home, 'plugins'), {
    recursive: true,
  });
  await sluice.openSettings('Plugins');
  await page.getByRole('switch', { name: 'Enable word_count' }).click();
  await expect(sluice.level(TOOL, 'Ask')).toBeChecked();
  await page.keyboard.press('Escape');

  sluice.model.reply({ calls: [{ tool: 'search_tools', args: { query: 'most frequent words' } }] });
  await sluice.propose({ tool: TOOL, args: { text: 'to be or not to be' } });
  await sluice.asked('text: to be or not to be');
  await sluice.button(/^Allow once/).click();
  await sluice.finished(3);
  expect(JSON.stringify(sluice.model.requests[0].tools)).not.toContain(TOOL);
  expect(sluice.model.offeredTools()).toContain(TOOL);
  expect(sluice.model.toolResults().at(-1)).toContain('6 words');
});

test('tool search is set in Settings, and a tool that the provider refuses is shown as left out', async ({
  sluice,
}) => {
  cpSync(join(import.meta.dirname, '../../examples/plugins'), join(sluice.home, 'plugins'), {
    recursive: true,
  });
  const page = await sluice.open({ settings: { tools: { plugins: { word_count: { enabled: true } } } } });
  const saved = () => sluice.settings().tools.enable_tool_search;
  await sluice.openSettings('General');
  await page.getByRole('radio', { name: 'Auto' }).click();
  await page.getByRole('textbox', { name: 'Room for tools' }).fill('25');
  await page.keyboard.press('Enter');
  await expect.poll(saved).toBe('auto:25');
  await page.getByRole('radio', { name: 'Never' }).click();
  await expect.poll(saved).toBe(false);
  await page.keyboard.press('Escape');

  sluice.model.reply({ error: { status: 400, body: { error: `Invalid schema for function '${TOOL}'` } } });
  await sluice.propose({ tool: 'datetime' });
  await sluice.finished(3);
  await expect(sluice.conversation).toContainText(`Not offered to this model: ${TOOL}.`);
});
