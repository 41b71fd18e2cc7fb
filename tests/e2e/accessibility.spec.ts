import { expect, read, test, write } from '#tests/support/window.ts';

const REPLY = [
  '## Findings',
  'See [the guide](https://docs.example/money) and `total()`.',
  '- [x] found\n- [ ] fixed',
  '| Line | Sum |\n|---|---|\n| 1 | 0.3 |',
  '> Floats drift.',
  '```ts\n// cents\nfunction total(): number { return sum("lines", 100); }\n```',
].join('\n\n');

test('the chat and all that opens from it pass axe, at the narrowest width', async ({ sluice }) => {
  const page = await sluice.open({ files: { 'a.txt': 'same\nold\n' } });
  await sluice.resize(800, 800);
  await sluice.expectAccessible();

  const todos = [{ text: 'Fix it', status: 'in_progress' }];
  const question = { tool: 'ask_user', args: { question: 'Which?', options: ['This'] } };
  sluice.model.reply({
    reasoning: 'Hm.',
    text: REPLY,
    calls: [{ tool: 'todo_write', args: { todos } }, read('../x')],
  });
  sluice.model.reply({ calls: [write('a.txt', 'same\nnew\u200b\n'), write('b.txt')] }, { calls: [question] });
  sluice.model.reply({ error: { status: 401 } });
  await sluice.send('Go ahead');
  await sluice.asked('1 of 2');
  await expect(sluice.button('Decline with a note')).toBeInViewport({ ratio: 1 });
  await sluice.expectAccessible();
  await sluice.button('Other scope').click();
  await sluice.expectAccessible();
  await page.getByRole('menuitem', { name: 'This chat' }).click();
  await expect(sluice.button(/\bThis$/)).toBeEnabled();
  await sluice.expectAccessible();
  await sluice.button(/\bThis$/).click();
  await sluice.finished(4);
  await sluice.conversation.getByText('Overwrote').click();
  await sluice.expectAccessible();

  await sluice.button('Tools').click();
  await sluice.button(/^Project$/).click();
  await sluice.expectAccessible();
  await sluice.button('Model: scripted').click();
  await expect(page.getByRole('option', { name: 'other' })).toBeVisible();
  await sluice.expectAccessible();
  await page.keyboard.press('Escape');
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('option', { name: 'New chat' })).toBeVisible();
  await sluice.expectAccessible();
  await page.keyboard.press('Escape');
  await sluice.chats.press('Delete');
  await expect(page.getByRole('dialog', { name: 'Delete this chat?' })).toBeVisible();
  await sluice.expectAccessible();
});

test('every tab of Settings passes axe', async ({ sluice }) => {
  const rules = ['allow', 'ask', 'deny'].map((action) => ({ action, tool: 'grep', path: `${action}/**` }));
  await sluice.open({ settings: { tools: { rules } } });
  // Axe passes over some of what is scrolled out of view.
  await sluice.resize(1000, 2200);
  await sluice.openSettings('General');
  await sluice.expectAccessible();
  await sluice.openSettings('Models');
  await sluice.button('Add a provider').click();
  await sluice.expectAccessible();
  await sluice.openSettings('Tools');
  await sluice.button('New rule').click();
  await sluice.expectAccessible();
});
