import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createCore } from '#main/core.ts';
import { Turn } from '#main/gate/turn.ts';
import { checkDiscovered } from '#main/mcp/auth/sign-in.ts';
import { githubEntry } from '#main/mcp/github.ts';
import type { SignInStep } from '#preload/mcp.ts';
import { tempFolder } from '#tests/support/folders.ts';
import { listen, protectedHttp, scriptedHttp, scriptedStdio } from '#tests/support/mcp-servers.ts';
import { startWithServers, visit } from '#tests/support/mcp.ts';

/** A real OAuth server whose refresh tokens work once, and an MCP server that takes only its latest token. */
async function setUp({ explicit = false, keys = {} } = {}) {
  const { oauth, remote, issuer, close } = await protectedHttp();
  onTestFinished(close);
  const issued = { access: '', refresh: '', requests: [] as Record<string, string>[], failWith: 0 };
  oauth.service.on('beforeResponse', (response, { body }) => {
    issued.requests.push(body);
    const isSpent = body.grant_type === 'refresh_token' && body.refresh_token !== issued.refresh;
    if (issued.failWith) Object.assign(response, { statusCode: issued.failWith, body: {} });
    else if (isSpent) Object.assign(response, { statusCode: 400, body: { error: 'invalid_grant' } });
    else Object.assign(issued, { access: response.body.access_token, refresh: response.body.refresh_token });
  });
  remote.issuer = explicit ? undefined : issuer;
  remote.refuse = ({ headers }) => (headers.authorization === `Bearer ${issued.access}` ? undefined : 401);
  const urls = explicit ? { auth_url: `${issuer}/authorize`, token_url: `${issuer}/token` } : {};
  const entry = { url: remote.url, oauth: { client_id: 'sluice-test', redirect_port: 0, ...urls, ...keys } };
  const core = await startWithServers({ s: entry });
  return {
    ...core,
    oauth,
    remote,
    issued,
    work: () => core.call('mcp__s__work'),
    expire: () => void (issued.access = 'expired'),
    refreshes: () => issued.requests.filter((body) => body.grant_type === 'refresh_token').length,
    async signIn(show: (step: SignInStep) => Promise<void> = visit) {
      await core.connection('s').account.signIn(show);
      await core.connection('s').restart();
    },
  };
}

test.each([false, true])('signs in with PKCE, only when asked (explicit keys: %s)', async (explicit) => {
  const core = await setUp({ explicit, keys: { scopes: ['read', 'write'] } });
  expect(core.server('s')).toMatchObject({ status: 'sign-in', signingIn: undefined, signedIn: false });

  let query = {};
  await core.signIn((step) => {
    query = Object.fromEntries(new URL(step.url).searchParams);
    return visit(step);
  });
  expect(query).toMatchObject({
    client_id: 'sluice-test',
    code_challenge_method: 'S256',
    scope: 'read write',
  });
  expect(core.issued.requests).toMatchObject([{ code_verifier: expect.any(String) }]);
  expect(core.server('s')).toMatchObject({ status: 'connected', signedIn: true });
  const shown = JSON.stringify([
    await core.work(),
    core.server('s'),
    core.savedTools(),
    core.connection('s').log.lines,
  ]);
  expect(shown).toContain('done for Bearer [hidden]');
  expect(shown).not.toContain(core.issued.access);

  await core.mcp.remove(core.workspace, 's');
  expect(core.store.settings.secrets.keys()).toEqual([]);
});

describe('refreshing', () => {
  test('is shared by parallel calls, and by two Sluices on one home', async () => {
    const core = await setUp();
    await core.signIn();
    const other = createCore({ home: core.home });
    onTestFinished(() => other.close());
    other.mcp.start(core.workspace);
    await other.gate.registry.settled();

    core.expire();
    const elsewhere = other.gate.call('mcp__s__work', '{}', new Turn({ workspace: core.workspace }));
    const outcomes = await Promise.all([core.work(), core.work(), core.work(), elsewhere]);
    expect(outcomes.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok']);
    expect(core.refreshes()).toBe(1);
  });

  test('happens ahead of a known expiry, without a refused request', async () => {
    const core = await setUp();
    await core.signIn();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * 3_600_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect((await core.work()).status).toBe('ok');
    expect([core.refreshes(), core.remote.count('tools/call')]).toEqual([1, 1]);
  });

  test('keeps the sign-in through an outage, and asks for a new one when it is revoked', async () => {
    const core = await setUp();
    await core.signIn();
    core.expire();
    core.issued.failWith = 503;
    expect((await core.work()).output).toContain('could not be refreshed');
    core.issued.failWith = 0;
    expect((await core.work()).status).toBe('ok');

    core.expire();
    core.issued.refresh = 'revoked';
    expect((await core.work()).output).toContain('sluice mcp login s');
    expect(core.server('s')).toMatchObject({ status: 'sign-in', signedIn: false, signingIn: undefined });
  });
});

test('tokens do not follow an entry to a new address', async () => {
  const core = await setUp();
  await core.signIn();
  const moved = await scriptedHttp();
  onTestFinished(moved.close);
  await core.store.settings.change({ 'tools.mcp_servers.s.url': moved.url });
  await expect.poll(() => moved.count('tools/list')).toBe(1);
  expect(moved.heard.filter(({ headers }) => headers.authorization)).toEqual([]);
});

test('a wrong state is ignored, a refusal is told, and cancelling frees the port', async () => {
  const core = await setUp();
  const back = ({ url }: SignInStep, query: string) =>
    fetch(`${new URL(url).searchParams.get('redirect_uri')}?${query}`);
  const declined = core.signIn(async (step) => {
    expect((await back(step, 'code=x&state=guess')).status).toBe(404);
    await back(step, `error=access_denied&state=${new URL(step.url).searchParams.get('state')}`);
  });
  await expect(declined).rejects.toThrow('The sign-in failed: access_denied.');

  let shown!: SignInStep;
  const cancelled = core.signIn(async (step) => {
    shown = step;
    core.connection('s').account.cancelSignIn();
  });
  await expect(cancelled).rejects.toThrow('cancelled');
  await expect(back(shown, '')).rejects.toThrow();
  expect(core.issued.requests).toEqual([]);
});

test('a redirect port that is taken is named', async () => {
  const squatter = await listen(() => {});
  onTestFinished(squatter.close);
  const core = await setUp({ keys: { redirect_port: squatter.port } });
  await expect(core.signIn()).rejects.toThrow(`port ${squatter.port} is in use`);
});

test('discovery may not lead to another kind of address', () => {
  const check = (address: string) => () => checkDiscovered(address, new URL('https://mcp.example.com/mcp'));
  expect(check('https://login.example.org/authorize')).not.toThrow();
  for (const address of ['file:///tmp/page', 'http://login.example.org/', 'https://localhost/token'])
    expect(check(address)).toThrow('the server points to');
});

describe('the GitHub preset', () => {
  const preset = { runs: 'hosted' as const, toolsets: ['repos', 'issues'], readOnly: true };
  const SOURCES = ['GITHUB_PERSONAL_ACCESS_TOKEN', 'GITHUB_TOKEN', 'GH_TOKEN'];

  async function standIn(set: string[] = []) {
    for (const name of SOURCES) vi.stubEnv(name, set.includes(name) ? `from-${name}` : undefined);
    onTestFinished(() => void vi.unstubAllEnvs());
    const remote = await scriptedHttp();
    onTestFinished(remote.close);
    return remote;
  }

  test.each([
    ['pasted-token', SOURCES, 'pasted-token'],
    [undefined, SOURCES, 'from-GITHUB_PERSONAL_ACCESS_TOKEN'],
    [undefined, SOURCES.slice(1), 'from-GITHUB_TOKEN'],
    [undefined, ['GH_TOKEN'], 'from-GH_TOKEN'],
  ])('takes %s before %j', async (token, set, expected) => {
    const remote = await standIn(set);
    await startWithServers({ github: { ...githubEntry({ ...preset, token }), url: remote.url } });
    expect(remote.heard[0]?.headers).toMatchObject({
      authorization: `Bearer ${expected}`,
      'x-mcp-toolsets': 'repos,issues',
      'x-mcp-readonly': 'true',
    });
  });

  test('gives Docker the token by name, not on its command line', async () => {
    await standIn(['GH_TOKEN']);
    const docker = githubEntry({ ...preset, runs: 'docker' });
    const { entry, heard } = scriptedStdio(tempFolder());
    await startWithServers({
      github: { ...docker, command: 'node', args: [...entry.args, ...docker.args!] },
    });
    const [{ argv, env }] = heard('start');
    expect(argv.join(' ')).toBe(
      'run -i --rm -e GITHUB_PERSONAL_ACCESS_TOKEN -e GITHUB_TOOLSETS -e GITHUB_READ_ONLY ghcr.io/github/github-mcp-server',
    );
    expect(env).toMatchObject({
      GITHUB_PERSONAL_ACCESS_TOKEN: 'from-GH_TOKEN',
      GITHUB_TOOLSETS: 'repos,issues',
    });
  });

  test('signs in by device code, reading errors that come with status 200', async () => {
    const remote = await standIn();
    const polls = [
      { error: 'access_denied' },
      { error: 'authorization_pending' },
      { error: 'slow_down', interval: 0.01 },
      { access_token: 'gho_device', token_type: 'bearer', scope: 'repo' },
    ];
    const forms: string[] = [];
    const github = await listen(async (request, response) => {
      forms.push(await text(request));
      const offer = {
        device_code: 'dc',
        user_code: 'AB-12',
        verification_uri: `${github.origin}/page`,
        interval: 0,
      };
      response.end(JSON.stringify(request.url === '/code' ? offer : polls.shift()));
    });
    onTestFinished(github.close);
    const entry = githubEntry({ ...preset, clientId: 'app' });
    const oauth = {
      ...entry.oauth,
      device_url: `${github.origin}/code`,
      token_url: `${github.origin}/token`,
    };
    const core = await startWithServers({ github: { ...entry, url: remote.url, oauth } });
    expect(core.server('github').problem).toContain('GitHub needs a token');

    const { account } = core.connection('github');
    const show = vi.fn();
    await expect(account.signIn(show)).rejects.toThrow('it was declined');
    await account.signIn(show);
    expect(show).toHaveBeenLastCalledWith({ url: `${github.origin}/page`, code: 'AB-12' });
    expect(forms[0]).toBe('client_id=app&scope=repo+read%3Aorg');
    await core.connection('github').restart();
    expect(remote.heard[0]?.headers.authorization).toBe('Bearer gho_device');
    expect(readFileSync(join(core.home, 'settings.json'), 'utf8')).not.toContain('gho_device');
  });
});
