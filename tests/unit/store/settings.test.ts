import { lstatSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '#main/store/database.ts';
import { SettingsStore } from '#main/store/settings.ts';
import { tempFolder } from '#tests/support/folders.ts';

function open(text?, env = {}, home = tempFolder(text === undefined ? {} : { 'settings.json': text })) {
  const settings = new SettingsStore(home, undefined, env);
  onTestFinished(() => settings.close());
  return { home, settings, text: () => readFileSync(settings.path, 'utf8') };
}

test('a file with a BOM and CRLF reads like a clean one, and unknown keys survive a write', async () => {
  const { settings, text } = open(
    '\ufeff{\r\n "theme": "dark",\r\n "tools": {"permisions": {"grep": "off"}}\r\n}\r\n',
  );
  expect(settings.read()).toMatchObject({
    values: { theme: 'dark' },
    problems: [{ severity: 'warning', message: expect.stringContaining('tools.permisions') }],
  });
  await settings.change({ 'tools.permissions.grep': 'full', theme: null });
  expect(JSON.parse(text())).toEqual({
    tools: { permisions: { grep: 'off' }, permissions: { grep: 'full' } },
  });
});

test.each([
  ['{\n"theme": "dark",\n}', 'line 2: a comma'],
  ['{\n// mine\n}', 'line 2: JSON has no comments'],
  ['{\n"api_key": hunter2\n}', 'line 2'],
  ['', 'empty'],
  ['[]', 'one JSON object'],
  ['{"tools": {"permissions": {\n\n"grep": "yes"}}}', 'line 3: tools.permissions.grep'],
  ['{"tools": {"rules": [\n{"action": "allow", "tool": "grep", "paht": "a"}]}}', 'line 2: tools.rules.0'],
])('broken as %j, it is kept, reported and overruled by the last good one', async (broken, cause) => {
  const { settings, text } = open('{"tools": {"permissions": {"datetime": "off"}}}');
  settings.read();
  writeFileSync(settings.path, broken);
  const { values, problems, unusable } = settings.read();
  expect([values.tools.permissions, unusable]).toEqual([{ datetime: 'off' }, undefined]);
  expect(problems[0].message).toContain(cause);
  expect(problems[0].message).not.toContain('hunter2');
  await expect(settings.change({ theme: 'dark' })).rejects.toThrow();
  expect(text()).toBe(broken);
});

test('a wrong change saves nothing', async () => {
  const { settings, text } = open('{}');
  for (const wrong of [
    { 'tools.trust_mode': 'yes' },
    { 'tools.nope': 1 },
    { 'providers.__proto__.type': 'openai' },
  ]) {
    await expect(settings.change({ theme: 'dark', ...wrong })).rejects.toThrow();
  }
  expect(text()).toBe('{}');
});

test('concurrent writers lose no key', async () => {
  const { home, settings } = open();
  const writers = Array.from({ length: 12 }, () => open(undefined, {}, home).settings);
  await Promise.all(
    writers.map((writer, index) => writer.change({ [`tools.permissions.t${index}`]: 'off' })),
  );
  expect(Object.keys(settings.read().values.tools.permissions)).toHaveLength(12);
});

test('the environment overrides without being saved', async () => {
  const env = {
    SLUICE_TOOLS__SHELL_TIMEOUT: '120',
    SLUICE_TOOLS__PERMISSIONS__MCP__A__B: 'off',
    SLUICE_PROVIDERS__X__API_KEY: '123',
    SLUICE_HOME: '/x',
  };
  const { settings, text } = open('{}', env);
  await settings.change({ theme: 'dark' });
  expect(settings.read().values.tools).toMatchObject({
    shell_timeout: 120,
    permissions: { mcp__a__b: 'off' },
  });
  expect(await settings.secret('providers.x.api_key')).toBe('123');
  expect(JSON.parse(text())).toEqual({ theme: 'dark' });
});

test('a key put in the file moves to the secret store, and goes with its provider', async () => {
  const { home, settings, text } = open('{"providers": {"x": {"type": "openai", "api_key": "hunter2"}}}');
  expect(JSON.stringify(settings.read())).not.toContain('hunter2');
  await expect.poll(text).not.toContain('hunter2');
  expect(await open(undefined, {}, home).settings.secret('providers.x.api_key')).toBe('hunter2');
  expect(statSync(join(home, 'secrets.json')).mode & 0o777).toBe(0o600);
  await settings.change({ 'providers.x': null });
  expect(await settings.secret('providers.x.api_key')).toBeUndefined();
});

test('a settings file that is a link stays one', async () => {
  const home = tempFolder({
    'dotfiles/sluice.json': '{}',
    'settings.json': { link: 'dotfiles/sluice.json' },
  });
  const { settings } = open(undefined, {}, home);
  await settings.change({ theme: 'dark' });
  expect(lstatSync(settings.path).isSymbolicLink()).toBe(true);
});

test('an outside edit is announced, also when it creates the file', async () => {
  const { settings } = open();
  await settings.watch();
  const themes = [];
  await Promise.resolve();
  settings.changed.on(() => themes.push(settings.read().values.theme));
  writeFileSync(settings.path, '{"theme": "light"}');
  await expect.poll(() => themes.at(-1)).toBe('light');
});

test('a database from a newer release is left alone', () => {
  const home = tempFolder();
  const newer = new DatabaseSync(join(home, 'sluice.db'));
  newer.exec('PRAGMA user_version = 999');
  newer.close();
  expect(() => new Database(home)).toThrow('newer Sluice');
});
