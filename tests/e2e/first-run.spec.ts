import { expect, read, test } from '#tests/support/window.ts';

const settings = { providers: undefined, model: undefined };

test('first run finds a local server, offers presets, and ends in a working chat', async ({ sluice }) => {
  await sluice.open({ settings, files: { 'a.txt': 'alpha' }, localServers: [sluice.model.url] });
  await sluice.button(/^Use /).click();
  await expect(sluice.button(/^Model: /)).toBeVisible();
  await sluice.button('Cautious').click();
  await sluice.expectAccessible();
  await sluice.button('Apply Cautious').click();
  await sluice.button('Start chatting').click();

  await expect(sluice.message).toBeFocused();
  await sluice.propose(read('a.txt'));
  await sluice.finished(2);
  expect(sluice.model.toolResults()[0]).toContain('alpha');
});

test('skipping first run changes nothing, and a message then says what is missing', async ({ sluice }) => {
  const page = await sluice.open({ settings });
  await expect(page.getByText('No Ollama, LM Studio')).toBeVisible();
  await sluice.button('Skip for now').click();
  expect(sluice.settings()).toEqual({});
  await sluice.send('Anyone there?');
  await expect(page.getByRole('alert')).toContainText(/model/i);
});
