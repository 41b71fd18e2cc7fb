import { lookup } from 'node:dns/promises';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isLocalHost } from '#main/net/addresses.ts';
import { parseSource } from '#main/tools/git/clone-source.ts';
import { startCore } from '#tests/support/core.ts';
import { snapshot, tempFolder, writeTree } from '#tests/support/folders.ts';
import { isolateGit, makeRepository, markerProgram, serveRepositories } from '#tests/support/git.ts';

vi.mock('node:dns/promises', () => ({ lookup: vi.fn(async () => [{ address: '127.0.0.1' }]) }));

const ONCE = { choice: 'once' };
const LOOPBACK = { action: 'allow', host: '127.0.0.1' };

async function start({ rules = [LOOPBACK], attended = false, intercept } = {}) {
  isolateGit();
  vi.stubEnv('no_proxy', '*');
  const served = tempFolder();
  const source = makeRepository(join(served, 'lib'), { 'a.txt': 'hello\n' });
  const server = await serveRepositories(served, intercept);
  const s = startCore({ tools: { permissions: { git_clone: 'full' }, rules }, attended });
  return { ...s, ...server, source, url: `http://${server.address}/lib` };
}

test('it is Off at first', async () => {
  expect((await startCore().call('git_clone', { url: 'lib' })).reason).toContain('Off');
});

test('a local host asks even on Full, and is not contacted before the answer', async () => {
  const s = await start({ rules: [], attended: true });
  const outcome = s.call('git_clone', { url: s.url });
  const { prompt, answer } = await s.nextApproval();
  expect(prompt).toMatchObject({ guarded: true, undo: 'cannot-be-undone' });
  expect(s.requests).toEqual([]);
  await answer(ONCE);
  expect((await outcome).status).toBe('ok');
  expect(s.read('repo/a.txt')).toBe('hello\n');
});

test('a name is looked up only once allowed, and asks if it proves private', async () => {
  const s = await start({ rules: [{ action: 'deny', host: 'denied.test' }] });
  await s.call('git_clone', { url: 'http://denied.test/lib' });
  expect(lookup).not.toHaveBeenCalled();
  const args = { url: 'http://inner.test/lib' };
  expect(await s.call('git_clone', args)).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('private'),
  });
  expect(readdirSync(s.workspace)).toEqual([]);
});

test('credentials are sent, and neither shown nor saved in the clone or the record', async () => {
  const expected = `Basic ${btoa('me:HUSH')}`;
  const intercept = (request, response) =>
    request.headers.authorization !== expected &&
    response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
  const s = await start({ intercept });
  const outcomes = [];
  for (const user of ['', 'HUSH@', 'me:HUSH2@', 'me:HUSH@'])
    outcomes.push(await s.call('git_clone', { url: `http://${user}${s.address}/lib` }));
  expect(outcomes.map(({ status }) => status)).toEqual(['error', 'error', 'error', 'ok']);
  await s.call('git_clone', { url: `ssh://me:HUSH@${s.address}/lib` });
  const records = s.store.activity.list({ limit: 10 });
  expect(records[1].args).toEqual({ url: `http://***@${s.address}/lib` });
  expect(JSON.stringify([outcomes, records, snapshot(s.workspace)])).not.toContain('HUSH');
});

test('no redirect is followed, and no submodule fetched', async () => {
  const other = await serveRepositories(tempFolder());
  const elsewhere = `http://${other.address}`;
  const s = await start({
    intercept: ({ url }, response) =>
      url.startsWith('/moved') && response.writeHead(302, { location: elsewhere + url }).end(),
  });
  expect((await s.call('git_clone', { url: `http://${s.address}/moved` })).reason).toContain(
    'Redirects are not followed',
  );
  s.source.commit('Modules', { '.gitmodules': `[submodule "sub"]\npath = sub\nurl = ${elsewhere}/sub\n` });
  s.source.git('update-index', '--add', '--cacheinfo', `160000,${s.source.git('rev-parse', 'HEAD')},sub`);
  s.source.git('commit', '-m', 'Submodule');
  expect((await s.call('git_clone', { url: s.url })).status).toBe('ok');
  expect(other.requests).toEqual([]);
});

test('a failed or stopped clone leaves nothing, and an occupied folder is untouched', async () => {
  const s = await start({ intercept: ({ url }) => url.startsWith('/stalls') });
  expect((await s.call('git_clone', { url: `${s.url}-missing`, dir: 'a/b' })).status).toBe('error');

  const stopper = new AbortController();
  const stalled = s.call('git_clone', { url: `http://${s.address}/stalls` }, { signal: stopper.signal });
  await expect.poll(() => s.requests.at(-1)).toContain('/stalls');
  stopper.abort();
  expect((await stalled).status).toBe('cancelled');

  // Fetches, and then cannot be checked out.
  s.source.git(
    'update-index',
    '--add',
    '--cacheinfo',
    `100644,${s.source.git('rev-parse', 'HEAD:a.txt')},${'n'.repeat(300)}`,
  );
  s.source.git('commit', '-m', 'Long name');
  expect((await s.call('git_clone', { url: s.url })).status).toBe('error');
  expect(readdirSync(s.workspace)).toEqual([]);

  writeTree(s.workspace, { 'repo/mine': 'kept' });
  expect((await s.call('git_clone', { url: s.url })).reason).toContain('already exists');
  expect(s.read('repo/mine')).toBe('kept');
});

test('the destination faces the gate', async () => {
  const s = await start();
  for (const dir of ['../out', '.', '.vscode'])
    expect((await s.call('git_clone', { url: s.url, dir })).status).toBe('refused');
  expect(s.requests).toEqual([]);
});

test('a local source is read: its folder, its history and each file', async () => {
  const s = await start({ rules: [{ action: 'deny', path: 'closed/private' }] });
  const outside = join(s.root, 'outside');
  makeRepository(outside, { a: '' });
  makeRepository(s.path('closed'), { private: '' });
  makeRepository(s.path('open'), { a: 'copied' });
  makeRepository(s.path('borrower'), {});
  writeTree(s.workspace, {
    'pointer/.git': `gitdir: ${outside}/.git\n`,
    'borrower/.git/objects/info/alternates': `${outside}/.git/objects\n`,
  });
  for (const url of [outside, `file://${outside}`, 'closed', 'pointer'])
    expect((await s.call('git_clone', { url })).status).toBe('refused');
  expect((await s.call('git_clone', { url: 'borrower' })).reason).toContain('borrows');
  expect(existsSync(s.path('repo'))).toBe(false);

  await s.call('git_clone', { url: 'open' });
  expect(s.read('repo/a')).toBe('copied');
  const objects = readdirSync(s.path('repo/.git/objects'), { recursive: true, encoding: 'utf8' }).map(
    (name) => statSync(s.path(`repo/.git/objects/${name}`)),
  );
  expect(objects.filter((stats) => stats.isFile() && stats.nlink > 1)).toEqual([]);
});

test('ssh is told to ask nothing', async () => {
  const s = await start();
  vi.stubEnv('GIT_SSH_COMMAND', markerProgram('echo "$SSH_ASKPASS_REQUIRE $SSH_ASKPASS" >&2; exit 1').path);
  expect((await s.call('git_clone', { url: 'git@127.0.0.1:a/b.git' })).reason).toContain('force false');
});

test('a source has one reading', () => {
  expect(parseSource('git@Example.com:a/b.git')).toEqual({
    host: 'example.com',
    url: 'git@example.com:a/b.git',
  });
  expect(parseSource('ssh://git@0x7f.1:2222/a')).toEqual({
    host: '127.0.0.1',
    url: 'ssh://git@127.0.0.1:2222/a',
  });
  expect(parseSource('https://a.test\\@b.test/c')).toMatchObject({
    host: 'a.test',
    url: 'https://a.test/@b.test/c',
  });
  expect(parseSource('C:\\work\\lib')).toEqual({ path: 'C:\\work\\lib' });
  const unusable = [
    'ext::true',
    '--bare',
    'ftp://a.test/b',
    'ssh://-v/a',
    'ssh://b.test%2F@a.test/c',
    'a.test:x@[b.test]:y',
    'file://a.test/b',
  ];
  for (const source of unusable) expect(() => parseSource(source)).toThrow('url must be');
});

test('local hosts are told from public ones', () => {
  const local = [
    'localhost',
    'a.localhost.',
    'nas',
    '127.0.0.1',
    '10.1.2.3',
    '172.31.0.1',
    '[::1]',
    '::ffff:7f00:1',
    'fe80::1%eth0',
  ];
  const others = ['example.com', '172.32.0.1', '203.0.113.9', '[2001:db8::1]', '::ffff:203.0.113.9'];
  expect([...local, ...others].filter(isLocalHost)).toEqual(local);
});
