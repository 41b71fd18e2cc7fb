import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { scriptedStdio } from '#tests/support/mcp-servers.ts';
import { startModelServer } from '#tests/support/model-server.ts';
import { command, write } from '#tests/support/window.ts';
import { PACKAGE, Packaged } from './packaged.ts';

test.skip(process.platform !== 'linux', 'These run dist/linux-unpacked.');

const me = { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
const ACCOUNTS = {
  root: { uid: 0, gid: 0 },
  'an ordinary user': me.uid === 0 ? { uid: 65534, gid: 65534 } : me,
};

async function chat(sluice: Packaged) {
  const { entry, heard } = scriptedStdio(sluice.root);
  const script = join(sluice.root, 'server.mjs');
  cpSync(entry.args[0], script);
  const tools = {
    mcp_servers: { shop: { ...entry, args: [script, entry.args[1]] } },
    permissions: { grep: 'full', execute_command: 'ask', create_document: 'full', read_document: 'full' },
  };
  await sluice.open({ files: { 'notes.txt': 'a needle here\n' }, settings: { tools } });

  const steps = [
    write('new.txt'),
    { tool: 'grep', args: { pattern: 'needle' } },
    command('echo user$(id -u) > inside.txt; echo out > ../outside.txt; cat inside.txt'),
    { tool: 'mcp__shop__work', args: {} },
  ];
  sluice.model.reply(...steps.map((call) => ({ calls: [call] })), { text: 'Done.' });
  await sluice.send('Go ahead');
  for (const subject of ['new.txt', 'inside.txt', 'shop']) await sluice.answer(subject, '1');
  await sluice.finished(5);
  expect(sluice.read('new.txt')).toBe('new\n');
  expect(sluice.model.toolResults()[1]).toContain('a needle here');
  await expect(sluice.conversation).toContainText(/exit 0.*sandboxed/);
  expect(existsSync(join(sluice.root, 'outside.txt'))).toBe(false);
  expect(heard('tools/call')).toHaveLength(1);
}

async function useCommandLine(sluice: Packaged) {
  const call = (name: string, args: object) =>
    sluice.cli('tools', 'call', name, '--yes', '--args', JSON.stringify(args));
  await call('create_document', { path: 'a.pdf', content: '**Żółw** *and* ***a*** `hare`' });
  expect(await call('read_document', { path: 'a.pdf' })).toContain('Żółw');

  cpSync(join(sluice.folder, 'resources/examples/plugins'), join(sluice.home, 'plugins'), {
    recursive: true,
  });
  await sluice.cli('plugins', 'enable', 'word_count');
  expect(await call('plugin__word_count', { text: 'to be or not to be' })).toContain('6');
}

for (const [name, account] of Object.entries(ACCOUNTS)) {
  test(`a copy of the package chats, searches, runs commands and serves a terminal, as ${name}`, async () => {
    test.skip(me.uid !== 0 && account.uid === 0, 'Only root can run it as root.');
    const sluice = new Packaged(await startModelServer({ models: ['scripted'] }), account);
    try {
      await chat(sluice);
      expect(sluice.read('inside.txt')).toBe(`user${account.uid}\n`);

      await sluice.button('Terminal pane').click();
      await expect(sluice.page.getByRole('textbox', { name: 'Terminal input' })).toBeFocused();
      await sluice.page.keyboard.type('echo "[${PWD##*/} $(id -u)]"\n');
      await expect(sluice.page.locator('.xterm-rows')).toContainText(`[shop-api ${account.uid}]`);

      await useCommandLine(sluice);
    } finally {
      await sluice.remove();
      await sluice.model.close();
    }
  });
}

/** Runs a line on the Node inside the package. */
function evaluate(code: string, env = {}) {
  return spawnSync(join(PACKAGE, 'sluice'), ['-p', code], {
    cwd: join(PACKAGE, 'resources/app'),
    env: { ELECTRON_RUN_AS_NODE: '1', ...env },
    encoding: 'utf8',
  }).stdout;
}

test('the keychain’s native module loads', () => {
  expect(evaluate('typeof require("@napi-rs/keyring").AsyncEntry')).toBe('function\n');
});

test('Node’s own variables are honoured', () => {
  expect(evaluate('process.title', { NODE_OPTIONS: '--title=changed' })).toMatch(/changed\n$/);
});

test('holds no development files', () => {
  const files = readdirSync(join(PACKAGE, 'resources'), { recursive: true, encoding: 'utf8' });
  const unwanted = /^app\/.*(\.(map|tsx?|test\.js)$|\/(tests?|typescript|electron)\/)|\.asar$/;
  expect(files.filter((file) => unwanted.test(file))).toEqual([]);
  expect(files.filter((file) => file.endsWith('.ttf'))).toHaveLength(8);
  expect(files.filter((file) => /\/tree-sitter[^/]*\.wasm$/.test(file))).toHaveLength(1);
});
