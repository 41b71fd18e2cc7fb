import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { listen, scriptedHttp, type Heard } from '#tests/support/mcp-servers.ts';
import { startWithServers } from '#tests/support/mcp.ts';

async function setUp(keys = {}) {
  const remote = await scriptedHttp();
  onTestFinished(remote.close);
  const core = await startWithServers({ s: { url: remote.url, ...keys } });
  return { ...core, remote, work: () => core.call('mcp__s__work') };
}

const forCalls =
  (refusal: number | 'cut', times = Infinity) =>
  (heard: Heard) =>
    heard.method === 'tools/call' && times-- > 0 ? refusal : undefined;

test('sends the headers, hides the secret among them, and ends its session', async () => {
  const { remote, work, mcp } = await setUp({
    headers: { Authorization: 'Bearer abcdef123', 'X-Team': 'blue' },
  });
  expect((await work()).output).toContain('done for Bearer [hidden]');
  await mcp.close();
  expect(remote.count('DELETE')).toBe(1);
  for (const { headers } of remote.heard)
    expect(headers).toMatchObject({ authorization: 'Bearer abcdef123', 'x-team': 'blue' });
});

test('calls on a session that the server has forgotten share one new session', async () => {
  const { remote, work } = await setUp();
  remote.session = randomUUID();
  const outcomes = await Promise.all([work(), work(), work()]);
  expect(outcomes.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok']);
  expect(remote.count('initialize')).toBe(2);
});

test.each([401, 403])('after a %i it initialises again, once', async (status) => {
  const { remote, work, server } = await setUp();
  remote.refuse = forCalls(status, 1);
  expect((await work()).status).toBe('ok');
  expect([remote.count('initialize'), remote.count('tools/call')]).toEqual([2, 2]);

  remote.refuse = forCalls(status);
  expect((await work()).output).toMatch(new RegExp(`HTTP ${status}.*The call did not run`));
  expect([remote.count('initialize'), remote.count('tools/call')]).toEqual([3, 4]);
  expect(server('s').status).toBe(status === 401 ? 'sign-in' : 'connected');

  remote.refuse = () => undefined;
  expect([(await work()).status, server('s').status]).toEqual(['ok', 'connected']);
});

test.each([500, 'cut'] as const)('a call that may have run is not sent again (%s)', async (refusal) => {
  const { remote, work } = await setUp();
  remote.refuse = forCalls(refusal, 1);
  expect((await work()).output).toContain('may or may not have run');
  expect(remote.count('tools/call')).toBe(1);
  expect((await work()).status).toBe('ok');
});

test('a server that is down at first is found when it comes up', async () => {
  const down = await scriptedHttp();
  await down.close();
  const core = await startWithServers({ s: { url: down.url } });
  expect(core.server('s').problem).toBe(`Nothing answers at 127.0.0.1:${down.port} (ECONNREFUSED).`);
  onTestFinished((await scriptedHttp(down.port)).close);
  await expect.poll(core.toolNames).toEqual(['mcp__s__work']);
});

test('a redirect to another origin does not carry the headers there', async () => {
  const other = await scriptedHttp();
  const front = await listen((_, response) => response.writeHead(307, { location: other.url }).end());
  for (const { close } of [other, front]) onTestFinished(close);
  const core = await startWithServers({ s: { url: front.origin, headers: { 'X-Api-Key': 'abcdef123' } } });
  expect(core.server('s')).toMatchObject({ status: 'failed', problem: expect.stringMatching(/redirect/i) });
  expect(other.heard).toEqual([]);
});

test.each(['http', 'sse'])('a server that never answers over %s runs into the timeout', async (type) => {
  const mute = await listen(() => {});
  onTestFinished(mute.close);
  const core = await startWithServers({ s: { url: mute.origin, type, timeout: 0.3 } });
  expect(core.server('s').problem).toContain('did not answer within 0.3 seconds');
});

test('an SSE server that wants a token says so', async () => {
  const closed = await listen((_, response) => response.writeHead(401).end());
  onTestFinished(closed.close);
  const core = await startWithServers({ s: { url: closed.origin, type: 'sse' } });
  expect(core.server('s')).toMatchObject({
    status: 'sign-in',
    problem: expect.stringContaining('sluice mcp login s'),
  });
});
