import { expect, pause, test, write } from '#tests/support/window.ts';

test('Stop keeps what was streamed and gives a queued message back; Continue goes on', async ({ sluice }) => {
  const page = await sluice.open();
  sluice.model.reply({ reasoning: 'Weighing it up.', text: ['Half ', 'a thought'], fault: 'hang' });
  await sluice.message.fill('First line');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('second line');
  await page.keyboard.press('Enter');
  await expect(sluice.conversation).toContainText('Half a thought');
  expect(sluice.model.requests[0]?.messages.at(-1)?.content).toContain('First line\nsecond line');
  await expect(sluice.chats).toContainText('Running');
  await page.getByText('Reasoning').click();
  await expect(page.getByText('Weighing it up.')).toBeVisible();

  await sluice.send('And then this');
  await sluice.button('Stop').click();
  await expect(sluice.conversation).toContainText(/Half a thought.*Stopped/);
  await expect(sluice.message).toHaveValue('And then this');

  sluice.model.reply({ calls: [write('a.txt')] });
  await sluice.button('Continue').click();
  await sluice.asked('a.txt');
  await sluice.button('Stop').click();
  await expect(sluice.strip).toBeHidden();
  await sluice.finished(2);
});

test('one running call can be stopped, and the turn goes on', async ({ sluice }) => {
  await sluice.open({ settings: { tools: { permissions: { execute_command: 'full' } } } });
  await sluice.propose({ tool: 'execute_command', args: { command: 'sleep 300' } });
  await sluice.button('Stop this call').click();
  await sluice.finished(2);
  await expect(sluice.conversation).toContainText(/Cancelled.*Done\./);
});

test('a bad key is a plain error, a busy server is tried again, and a refused send keeps its text', async ({
  sluice,
}) => {
  const page = await sluice.open();
  sluice.model.reply({ error: { status: 401, body: { error: { message: 'Incorrect API key provided' } } } });
  await sluice.send('Hello');
  await expect(page.getByRole('alert')).toContainText(/key/i);

  const seen = pause();
  sluice.model.reply(
    { error: { status: 503, headers: { 'retry-after': '2' } } },
    { before: seen.over, text: 'Back again.', usage: { input: 1200, output: 50 } },
  );
  await sluice.button('Continue').click();
  await expect(sluice.conversation).toContainText('Trying again');
  seen.end();
  await sluice.finished(3);
  await expect(sluice.conversation).toContainText('Back again.');
  await expect(sluice.conversation).not.toContainText('Trying again');
  await expect(page.getByText('1.3k tokens')).toBeVisible();
  sluice.writeSettings({
    providers: { test: { type: 'openai-compatible', base_url: sluice.model.url, context_window: 5000 } },
  });
  await expect(page.getByText('25% of context')).toBeVisible();

  await sluice.app.evaluate(({ ipcMain }) => {
    ipcMain.removeHandler('sluice:request');
    ipcMain.handle('sluice:request', () => ({ error: 'The disk is full.' }));
  });
  await sluice.send('Worth keeping');
  await expect(page.getByRole('alert')).toHaveText('The disk is full.');
  await expect(sluice.message).toHaveValue('Worth keeping');
});

test('the model’s questions take an option, free text or no answer, and its checklist stays in view', async ({
  sluice,
}) => {
  const page = await sluice.open();
  const ask = (question: string) => ({
    calls: [{ tool: 'ask_user', args: { question, options: ['Red', 'Blue'] } }],
  });
  const todos = [
    { text: 'Pick colours', status: 'done' },
    { text: 'Paint the shed', status: 'in_progress' },
  ];
  sluice.model.reply(ask('Walls?'), ask('Roof?'), ask('Door?'));
  await sluice.propose({ tool: 'todo_write', args: { todos } });

  const question = page.getByRole('region', { name: 'Question' });
  await expect(question).toContainText('Walls?');
  await expect(sluice.strip).toBeHidden();
  await sluice.button('Blue').click();
  await expect(question).toContainText('Roof?');
  await question.getByRole('textbox').fill('Slate grey');
  await sluice.button('Answer').click();
  await expect(question).toContainText('Door?');
  await sluice.button('Decline').click();

  await sluice.finished(5);
  expect(sluice.model.toolResults().join('\n')).toMatch(/Blue.*Slate grey.*no answer/s);
  await expect(page.getByRole('region', { name: 'To-do list' })).toHaveText(/1\/2 done.*Paint the shed/);
});

test('chats keep their own drafts, and can be searched, renamed, found in the palette and deleted', async ({
  sluice,
}) => {
  const page = await sluice.open();
  sluice.model.reply({ text: 'Try a zeppelin.' }, { text: 'Try soup.' });
  await sluice.send('Travel');
  await sluice.finished(1);
  await sluice.message.fill('about travel');
  await sluice.button('New chat').click();
  await expect(sluice.message).toHaveValue('');
  await sluice.send('Dinner');
  await sluice.finished(2);
  await expect(sluice.chats).toHaveText(['Dinner', 'Travel']);

  const search = page.getByRole('searchbox', { name: 'Search chats' });
  await search.fill('zeppelin');
  await expect(sluice.chats).toHaveText([/Travel.*zeppelin/]);
  await search.fill('"no such* (thing');
  await expect(page.getByText('No chat matches.')).toBeVisible();
  await search.clear();

  await sluice.chats.first().press('ArrowDown');
  await page.keyboard.press('F2');
  await page.keyboard.type('Holidays');
  await page.keyboard.press('Enter');
  await expect(sluice.chats).toHaveText(['Dinner', 'Holidays']);
  await expect(sluice.chats.last()).toBeFocused();

  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox').fill('holi');
  await expect(page.getByRole('option', { selected: true })).toHaveText('Holidays');
  await page.keyboard.press('Enter');
  await expect(sluice.conversation).toContainText('zeppelin');
  await expect(sluice.message).toHaveValue('about travel');
  await expect(sluice.message).toBeFocused();

  await sluice.button('Chat actions').last().click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await sluice.button('Delete', page.getByRole('dialog')).click();
  await expect(sluice.chats).toHaveText(['Dinner']);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('New chat');
});

test('Markdown renders, and hostile Markdown stays text', async ({ sluice }) => {
  const page = await sluice.open();
  await sluice.app.evaluate(({ shell, clipboard }) => {
    shell.openExternal = async (url) => clipboard.writeText(url);
  });
  const clipboard = () => sluice.app.evaluate(({ clipboard }) => clipboard.readText());
  const text = [
    '| Fruit | Price |\n|---|--:|\n| Figs &amp; dates | 3 |',
    '```js\nconst tag = "<b>";\n```',
    '<script>document.title = "taken"</script>',
    'Inline <img src=x onerror="document.title = 1"> tag',
    `![chart](${sluice.model.url}/pixel.png)`,
    '[run](javascript:alert(1)) [file](file:///notes.txt) [https://bank.example](https://other.example/in)',
  ].join('\n\n');
  sluice.model.reply({ text: text.match(/.{1,7}/gs) ?? [] });
  await sluice.send('<i>Show me</i>');
  await sluice.finished(1);

  const { conversation } = sluice;
  await expect(conversation.getByRole('cell')).toHaveText(['Figs & dates', '3']);
  await expect(conversation.locator('.hljs-keyword')).toHaveText('const');
  await expect(conversation).toContainText('<i>Show me</i>');
  await expect(conversation).toContainText('<script>document.title = "taken"</script>');
  await expect(conversation).toContainText('<img src=x onerror=');
  await expect(conversation.locator('img, script, i, b')).toHaveCount(0);
  await expect(conversation.getByRole('link')).toHaveText(['Image: chart', 'https://bank.example']);
  await expect(conversation).toContainText('https://bank.example (other.example)');
  await expect(page).toHaveTitle('Sluice');

  await sluice.button('Copy code').click();
  await expect.poll(clipboard).toBe('const tag = "<b>";');
  await conversation.getByRole('link').last().click();
  await expect.poll(clipboard).toBe('https://other.example/in');
  expect(page.url()).toMatch(/^file:.*index\.html$/);
});

test('the conversation follows a reply, but not once the user has scrolled up', async ({ sluice }) => {
  const page = await sluice.open();
  const scrolled = pause();
  const text = Array.from({ length: 80 }, (_, index) => `Paragraph ${index}.\n\n`);
  const calls = [{ tool: 'calculator', args: { expr: '6 * 7' } }];
  sluice.model.reply({ text, afterText: scrolled.over, calls }, { text: 'The end.' });
  await sluice.send('Tell me a lot');
  await expect(page.getByText('Paragraph 79.')).toBeInViewport();

  await page.getByText('Paragraph 75.').hover();
  await page.mouse.wheel(0, -10_000);
  await expect(page.getByText('Paragraph 0.')).toBeInViewport();
  scrolled.end();
  await sluice.finished(2);
  await expect(page.getByText('Paragraph 0.')).toBeInViewport();
  await sluice.button('Latest').click();
  await expect(page.getByText('The end.')).toBeInViewport();
});
