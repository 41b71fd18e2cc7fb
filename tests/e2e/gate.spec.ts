import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, read, test, write } from '#tests/support/window.ts';

test('a tool that is Off is not offered, and is refused when called anyway or while it waits', async ({
  sluice,
}) => {
  await sluice.open({
    files: { 'x.txt': 'private' },
    settings: { tools: { permissions: { write_file: 'off' } } },
  });
  await sluice.propose(write('a.txt'), read('x.txt'));
  await sluice.asked('x.txt');
  await sluice.button('Tools').click();
  await sluice.level('read_file', 'Off').click();

  await sluice.finished(2);
  expect(sluice.model.requests[0]?.tools?.map((tool) => tool.function.name)).not.toContain('write_file');
  expect(sluice.model.toolResults()).toEqual([
    expect.stringContaining('Off'),
    expect.stringContaining('Off'),
  ]);
  expect(existsSync(join(sluice.project, 'a.txt'))).toBe(false);
  await expect(sluice.conversation.getByText('Refused', { exact: true })).toHaveCount(2);
});

test('a symlink out of the workspace is refused even on Full, until the user opens the boundary', async ({
  sluice,
}) => {
  const outside = join(sluice.root, 'outside.txt');
  writeFileSync(outside, 'beyond the boundary');
  const page = await sluice.open({
    files: { 'notes.txt': { link: outside } },
    settings: { tools: { permissions: { read_file: 'full' } } },
  });
  await sluice.propose(read('notes.txt'));
  await sluice.finished(2);
  expect(sluice.model.toolResults()[0]).toContain('outside the workspace');
  expect(JSON.stringify(sluice.model.requests)).not.toContain('beyond the boundary');
  await expect(sluice.conversation.getByText('Refused', { exact: true })).toBeVisible();

  await sluice.button('Workspace only').click();
  await page.getByRole('radio', { name: 'Ask per folder' }).click();
  await expect(sluice.button('Ask per folder')).toBeVisible();
  await page.keyboard.press('Escape');
  await sluice.propose(read('notes.txt'));
  await sluice.answer('outside', '1');
  await sluice.finished(4);
  expect(sluice.model.toolResults()[1]).toContain('beyond the boundary');
});

test('Plan mode refuses a write that Full would allow', async ({ sluice }) => {
  const page = await sluice.open({ settings: { tools: { permissions: { write_file: 'full' } } } });
  await sluice.button('Mode: Build').click();
  await page.getByRole('menuitemradio', { name: /^Plan/ }).click();
  await sluice.propose(write('a.txt'), write('docs/plans/a.md'));
  await sluice.finished(2);
  expect(existsSync(join(sluice.project, 'a.txt'))).toBe(false);
  expect(sluice.read('docs/plans/a.md')).toBe('new\n');
  await expect(sluice.button('Mode: Plan')).toBeVisible();
});

test('after a crash with an approval pending, the chat reopens whole and goes on', async ({ sluice }) => {
  await sluice.open();
  sluice.model.reply({ text: 'I will write it.', calls: [write('a.txt')] });
  await sluice.send('Write a file');
  await sluice.asked('a.txt');
  await sluice.kill();
  await sluice.launch();

  await expect(sluice.conversation).toContainText(
    /Write a file.*I will write it.*a\.txt.*Interrupted.*Sluice closed/,
  );
  await expect(sluice.strip).toBeHidden();
  expect(existsSync(join(sluice.project, 'a.txt'))).toBe(false);

  sluice.model.reply({ calls: [write('a.txt')] }, { text: 'Written.' });
  await sluice.button('Continue').click();
  await sluice.answer('a.txt', '1');
  await sluice.finished(3);
  expect(sluice.model.toolResults()).toHaveLength(2);
  expect(sluice.read('a.txt')).toBe('new\n');
});
