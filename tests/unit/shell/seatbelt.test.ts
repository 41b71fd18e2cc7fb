// The macOS sandbox, as far as it can be tried elsewhere: stand-ins for its two programs note the profile and enforce nothing.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { privateFolders } from '#main/shell/sandbox/private-folders.ts';
import { Seatbelt } from '#main/shell/sandbox/seatbelt.ts';
import { isInside } from '#main/workspace/paths.ts';
import { tempFolder } from '#tests/support/folders.ts';
import { startHostServer } from '#tests/support/shell.ts';
import { confinedTo, fakeHome } from './places.ts';

const UNENFORCED = 'printf %s "$2" > "${0%/*}/profile"; shift 2; exec "$@"';
/** This machine's listening ports, in the form that macOS prints. */
const NETSTAT = String.raw`while read -r _ local _ state _; do
  [ "$state" = 0A ] && printf 'tcp4       0      0  127.0.0.1.%d        *.*                    LISTEN\n' "0x$(echo $local | cut -d: -f2)"
done < /proc/net/tcp`;

function startSeatbelt(sluiceHome, { sandboxExec = UNENFORCED, netstat = NETSTAT } = {}) {
  const folder = tempFolder({ sandboxExec: `#!/bin/sh\n${sandboxExec}`, netstat: `#!/bin/sh\n${netstat}` });
  const programs = { sandboxExec: join(folder, 'sandboxExec'), netstat: join(folder, 'netstat') };
  for (const path of Object.values(programs)) chmodSync(path, 0o755);
  const sandbox = new Seatbelt(sluiceHome, programs);
  async function run(line, confinement) {
    const env = { PATH: process.env.PATH, SSH_AUTH_SOCK: '/socket' };
    const program = { argv: ['sh', '-c', line], cwd: confinement.workspace, env, merged: true };
    const output = await text((await sandbox.launch(program, confinement)).stdout);
    const profile = readFileSync(join(folder, 'profile'), 'utf8');
    return { output, profile, allows: readProfile(profile) };
  }
  return { sandbox, run };
}

/** Answers as the library's source says that macOS does: by the last rule that matches. */
function readProfile(profile) {
  const open = [[]];
  for (const [token] of profile.replace(/^;.*/gm, '').matchAll(/"(?:\\.|[^"\\])*"|[()]|[^\s()]+/g)) {
    if (token === '(') open.push([]);
    else if (token === ')') open.at(-2).push(open.pop());
    else open.at(-1).push(token.startsWith('"') ? JSON.parse(token) : token);
  }
  const matches = ([kind, value, address], target) =>
    ({
      subpath: () => isInside(value, target),
      regex: () => new RegExp(value).test(target),
      remote: () => address === target || (address === 'localhost:*' && target.startsWith('localhost:')),
    })[kind]?.();
  return (operation, target) =>
    open[0].findLast(([, ...rest]) => {
      const filters = rest.filter((item) => Array.isArray(item) && item[0] !== 'with');
      const applies = rest.includes(operation) || rest.includes('default');
      return applies && (filters.length === 0 || filters.some((filter) => matches(filter, target)));
    })[0] === 'allow';
}

const accessTo = (allows, path) =>
  (allows('file-read*', path) ? 'r' : '-') + (allows('file-write*', path) ? 'w' : '-');

test('the profile grants what the confinement does', async () => {
  const app = `code/it's a "[b]"/app`;
  const expected = {
    [`${app}/src/a`]: 'rw',
    [`${app}/fresh/.git/hooks/a.sample`]: 'rw',
    [`${app}/.git/config`]: 'r-',
    [`${app}/.envrc`]: '--',
    [`${app}/../shared`]: 'r-',
    'code/other/a': '--',
    '.ssh/id_test': '--',
    '.sluice/settings.json': '--',
    'Library/Preferences/a': '--',
    'Library/Keychains/login': '--',
  };
  const home = fakeHome(Object.fromEntries(Object.keys(expected).map((name) => [name, ''])));
  const [workspace, sluiceHome] = [join(home, app), join(home, '.sluice')];
  const confinement = confinedTo(workspace, {
    readOnly: ['..', '.git/config', '.envrc'].map((name) => join(workspace, name)),
    hidden: [{ path: join(workspace, '.envrc'), blank: true }],
  });
  const { run } = startSeatbelt(sluiceHome);
  const { output, allows, profile } = await run('echo $TMPDIR $SSH_AUTH_SOCK >&2', confinement);
  const { tmp } = privateFolders(sluiceHome, workspace);
  const access = Object.keys(expected).map((name) => [name, accessTo(allows, join(home, name))]);
  expect(Object.fromEntries(access)).toEqual(expected);
  expect([output, ...[tmp, '/tmp/a', '/usr/bin/a'].map((path) => accessTo(allows, path))]).toEqual([
    `${tmp}\n`,
    'rw',
    '--',
    'r-',
  ]);
  expect(profile).not.toMatch(/unix-socket|AF_UNIX/);

  const planning = await run('true', { ...confinement, writable: [], seesUserFolders: true });
  const names = [`${app}/src/a`, 'Library/Keychains/login'];
  expect(names.map((name) => accessTo(planning.allows, join(home, name)))).toEqual(['r-', '--']);
  const cover = `(subpath "${home}/Library")`;
  expect([profile, planning.profile].map((each) => each.includes(cover))).toEqual([true, false]);
});

test('the home folder as the workspace opens neither credentials nor Sluice’s home', async () => {
  const home = fakeHome({ 'notes/a': '', '.ssh/a': '', '.sluice/a': '' });
  const { output, allows } = await startSeatbelt(join(home, '.sluice')).run(
    'printf $TMPDIR',
    confinedTo(home),
  );
  const paths = [...['notes/a', '.ssh/a', '.sluice/a'].map((name) => join(home, name)), output];
  expect(paths.map((path) => accessTo(allows, path))).toEqual(['rw', '--', '--', 'rw']);
});

test.each([true, false])(
  'a running server is reached only through the proxy, which asks (%s)',
  async (answer) => {
    const server = await startHostServer();
    const mayConnect = vi.fn(async () => answer);
    const { output, allows } = await startSeatbelt(tempFolder()).run(
      `echo $HTTP_PROXY; curl -s 127.0.0.1:${server.port}`,
      confinedTo(tempFolder(), { mayConnect }),
    );
    const proxy = new URL(output.split('\n')[0]);
    expect([mayConnect.mock.calls[0][0].port, server.requests.length]).toEqual([server.port, Number(answer)]);
    const targets = [
      `localhost:${proxy.port}`,
      `localhost:${server.port}`,
      'localhost:1',
      'example.test:443',
    ];
    expect(targets.map((target) => allows('network-outbound', target))).toEqual([true, false, true, false]);
  },
);

test('without a list of ports, only the proxy can be reached', async () => {
  const { run } = startSeatbelt(tempFolder(), { netstat: 'true' });
  const { output, allows } = await run('echo $HTTP_PROXY', confinedTo(tempFolder()));
  const targets = [`localhost:${new URL(output).port}`, 'localhost:1'];
  expect(targets.map((target) => allows('network-outbound', target))).toEqual([true, false]);
});

test('the library runs nothing from the user’s PATH', async () => {
  const workspace = tempFolder({ which: '#!/bin/sh\ntouch "${0%/*}/ran"; echo /bin/sh' });
  chmodSync(join(workspace, 'which'), 0o755);
  fakeHome({});
  vi.stubEnv('PATH', `${workspace}:${process.env.PATH}`);
  await startSeatbelt(tempFolder()).run('true', confinedTo(workspace));
  expect(existsSync(join(workspace, 'ran'))).toBe(false);
});

/** Enforces, with bubblewrap, just the parts of the probe's confinement that it is given. */
const enforcing = (...parts) =>
  `shift 2; exec bwrap --unshare-user --cap-drop ALL --dev-bind / / ${parts.join(' ')} "$@"`;
const OUTSIDE = '--ro-bind .. "${PWD%/*}" --bind . "$PWD"';
const FIXED = '--ro-bind fixed "$PWD/fixed"';
const HIDDEN = '--ro-bind /dev/null "$PWD/hidden"';

test.each([
  ['enforces nothing', UNENFORCED, 'outside the workspace can be written'],
  ['does not start', 'echo "sandbox_apply: Operation not permitted" >&2; exit 71', 'sandbox_apply'],
  ['runs nothing', 'exit 0', 'did not run'],
  ['fixes no file', enforcing(OUTSIDE), 'read-only file can be written'],
  ['hides no file', enforcing(OUTSIDE, FIXED), 'hidden file can be read'],
  ['leaves the network open', enforcing(OUTSIDE, FIXED, HIDDEN), 'server can be reached'],
])('the probe fails a sandbox that %s', async (_, sandboxExec, reason) => {
  expect(await startSeatbelt(tempFolder(), { sandboxExec }).sandbox.support()).toEqual({
    works: false,
    reason: expect.stringContaining(reason),
  });
});

test('the probe passes a sandbox that holds', async () => {
  const sandboxExec = enforcing(OUTSIDE, FIXED, HIDDEN, '--unshare-net');
  const { sandbox } = startSeatbelt(tempFolder(), { sandboxExec });
  expect(await sandbox.support()).toEqual({ works: true, dryRun: false });
});
