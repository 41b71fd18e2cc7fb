import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type Sluice } from '#tests/support/window.ts';

const boundsOf = (sluice: Sluice) =>
  sluice.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());

async function reopen(sluice: Sluice, saved?: string) {
  await sluice.app.close();
  if (saved) writeFileSync(join(sluice.home, 'electron/window.json'), saved);
  await sluice.launch();
  return boundsOf(sluice);
}

test('the window reopens where it was, and always on a screen', async ({ sluice }) => {
  await sluice.open();
  const usual = await boundsOf(sluice);
  const moved = { x: 40, y: 60, width: 900, height: 600 };
  await sluice.app.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to), moved);
  await expect.poll(() => boundsOf(sluice)).toEqual(moved);
  expect(await reopen(sluice)).toEqual(moved);

  const area = await sluice.app.evaluate(({ screen }) =>
    screen.getAllDisplays().map((each) => each.workArea),
  );
  const { x } = await reopen(sluice, JSON.stringify({ bounds: { ...moved, x: -30_000 } }));
  expect(area.map((each) => each.x)).toContain(x);
  expect(await reopen(sluice, '{"bounds": {"x": "left"}}')).toEqual(usual);
});
