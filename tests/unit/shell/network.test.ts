import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ALL_FULL } from '#tests/support/core.ts';
import { tempFolder } from '#tests/support/folders.ts';
import { startHostServer, startShell } from '#tests/support/shell.ts';

test('npm install waits at its first connection, asks once, and succeeds', async () => {
  const source = tempFolder({
    'package/package.json': '{"name": "tiny", "version": "1.0.0"}',
    'package/index.js': 'module.exports = 42',
  });
  execFileSync('tar', ['czf', 'tiny.tgz', 'package'], { cwd: source });
  const registry = await startHostServer((path, origin) => {
    if (path.endsWith('.tgz')) return readFileSync(join(source, 'tiny.tgz'));
    const versions = { '1.0.0': { name: 'tiny', version: '1.0.0', dist: { tarball: `${origin}/tiny.tgz` } } };
    return JSON.stringify({ name: 'tiny', 'dist-tags': { latest: '1.0.0' }, versions });
  });
  const npmrc = `registry=http://127.0.0.1:${registry.port}\naudit=false\nupdate-notifier=false`;
  const s = startShell({ attended: true, files: { 'package.json': '{}', '.npmrc': npmrc } });
  const call = s.run('npm install tiny && node -p "require(\'tiny\')"');
  const { prompt, answer } = await s.nextApproval();
  expect([prompt.action.subject, prompt.preview.text, registry.requests]).toEqual([
    `localhost:${registry.port}`,
    expect.stringContaining('npm install'),
    [],
  ]);
  await answer({ choice: 'once' });
  expect((await call).output).toMatch(/42\n\n\[Exit code 0/);
  expect(s.approvals).toHaveLength(1);
});

test('"always" covers that port and no other, and waiting does not count against the timeout', async () => {
  const [server, other] = [await startHostServer(), await startHostServer()];
  const s = startShell({ attended: true });
  const call = s.run(`curl -s localhost:${server.port}`, { timeout: 2 });
  const { prompt, answer } = await s.nextApproval();
  await new Promise((resolve) => setTimeout(resolve, 2200));
  await answer({ choice: 'always', scope: prompt.grants[0].scope });
  expect((await call).output).toContain('hello from outside');
  expect(await s.printed(`curl -s 127.0.0.1:${server.port}`)).toBe('hello from outside');

  const next = s.run(`curl -s localhost:${other.port}`);
  await (await s.nextApproval()).answer({ choice: 'cancel' });
  expect([(await next).output, other.requests]).toEqual([
    expect.stringContaining('refused a connection'),
    [],
  ]);
});

test.each(['', '--proxytunnel'])(
  'the proxy lets through only what a host rule allows (%s)',
  async (tunnel) => {
    const server = await startHostServer();
    const s = startShell({ tools: { rules: [{ action: 'allow', tool: 'execute_command' }] } });
    const fetch = `curl -s ${tunnel} --noproxy '' http://localhost:${server.port}/page`;
    expect([(await s.run(fetch)).output, server.requests]).toEqual([
      expect.stringContaining('refused a connection'),
      [],
    ]);
    s.setTools({ permissions: ALL_FULL, rules: [{ action: 'allow', host: '127.0.0.1' }] });
    expect([await s.printed(fetch), server.requests]).toEqual(['hello from outside', ['/page']]);
  },
);

test('a public name asks before it is even looked up', async () => {
  const s = startShell({ attended: true });
  const call = s.run('curl -sS https://packages.example.invalid/');
  const { prompt, answer } = await s.nextApproval();
  expect(prompt.grants[0].label).toContain('packages.example.invalid');
  await answer({ choice: 'cancel' });
  expect((await call).output).toContain('403');
});

test('a dev server can be reached by later commands and from outside, until it is stopped', async () => {
  const serve = `require('http').createServer((_, r) => r.end('dev')).listen(0, 'localhost', function () { console.log('port', this.address().port) })`;
  const s = startShell({ files: { 'serve.js': serve } });
  await s.run('node serve.js', { background: true });
  const log = async () => (await s.call('read_command_log', { id: 'cmd1' })).output;
  await expect.poll(log).toMatch(/port \d+/);
  const [, port] = /port (\d+)/.exec(await log());
  const fromOutside = () =>
    fetch(`http://127.0.0.1:${port}`).then(
      (response) => response.text(),
      () => 'closed',
    );
  await expect.poll(fromOutside).toBe('dev');
  expect(await s.printed(`curl -s localhost:${port}`)).toBe('dev');
  await s.call('stop_command', { id: 'cmd1' });
  await expect.poll(fromOutside).toBe('closed');
});

test('a connection is put to the chat whose command made it', async () => {
  const server = await startHostServer();
  const s = startShell();
  const [trusted, other] = [1, 2].map(() => ({ chatId: s.store.chats.create(s.workspace, 'chat', 'build') }));
  await s.gate.permissions.changeRule({ add: { action: 'allow', host: 'localhost' }, ...trusted });
  await s.run('sleep 300', { background: true }, trusted);
  expect((await s.run(`curl -s localhost:${server.port}`, {}, other)).output).toContain(
    'refused a connection',
  );
  expect((await s.run(`curl -s localhost:${server.port}`, {}, trusted)).output).toContain(
    'hello from outside',
  );
});
