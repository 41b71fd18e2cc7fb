import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUpCli, setUpCliWithModel } from '#tests/support/cli.ts';

const byName = ({ checks }: { checks: { name: string }[] }) =>
  Object.fromEntries(checks.map((check) => [check.name, check]));

test('reports a working machine, and then a model that refuses the key', async () => {
  const cli = await setUpCliWithModel();
  const { code, value } = await cli.json(['doctor'], { env: { SLUICE_LOCAL_SERVERS: cli.model.url } });
  const ok = { status: 'ok' };
  expect(byName(value)).toMatchObject({
    settings: ok,
    database: ok,
    git: ok,
    ripgrep: ok,
    model: ok,
    'local servers': { detail: expect.stringContaining(cli.model.url) },
  });
  expect(code).toBe(0);

  cli.model.pages['/v1/models'] = { status: 401 };
  expect(await cli.run(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^error +model .*key/m),
  });
});

test.runIf(process.platform === 'linux')(
  'tries the real sandbox, and tells if it is turned off',
  async () => {
    const cli = setUpCli();
    expect(byName((await cli.json(['doctor'])).value).sandbox).toMatchObject({ status: 'ok' });
    await cli.run(['config', 'set', 'tools.shell_sandbox', 'off']);
    expect(byName((await cli.json(['doctor'])).value).sandbox).toMatchObject({
      status: 'warning',
      detail: 'It works, but is turned off.',
    });
  },
);

test('reports every fault, each with its remedy', async () => {
  const cli = setUpCli();
  writeFileSync(cli.settingsPath, '{\n\n  oops\n}');
  writeFileSync(join(cli.home, 'sluice.db'), 'not a database'.repeat(100));
  const { code, value } = await cli.json(['doctor']);
  expect(byName(value)).toMatchObject({
    settings: { status: 'error', detail: expect.stringContaining('line 3'), fix: expect.any(String) },
    database: { status: 'error', fix: expect.any(String) },
    ripgrep: { status: 'ok' },
  });
  expect(code).toBe(1);
});

test('still reports when the home cannot be made', async () => {
  const cli = setUpCli();
  const { value } = await cli.json(['doctor'], { env: { SLUICE_HOME: join(cli.settingsPath, 'home') } });
  expect(byName(value)).toMatchObject({ home: { status: 'error' }, git: { status: 'ok' } });
});
