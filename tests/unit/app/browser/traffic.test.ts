import { expect, test, vi } from 'vitest';
import { Traffic } from '#main/app/browser/traffic.ts';
import type { Driver } from '#main/gate/browser.ts';
import { decide } from '#main/gate/decide.ts';
import { destinationOf } from '#main/net/route.ts';
import { startCore } from '#tests/support/core.ts';

vi.mock('node:dns/promises', () => ({
  lookup: async (host: string) => [
    { address: host === 'inside.test' ? '10.0.0.7' : '203.0.113.7', family: 4 },
  ],
}));

/** A tab at that address in a chat that holds untrusted content, with a call running. Nothing connects. */
function openAt(address: string, tools: object = {}, level: 'ask' | 'full' = 'full') {
  const { gate, home, workspace, setTools } = startCore({ tools });
  const context = {
    home,
    workspace,
    artifacts: home,
    mode: 'build',
    callsThisTurn: 0,
    untrusted: true,
  } as const;
  const asked: string[] = [];
  const user = { allows: true };
  const driver: Driver = {
    signal: new AbortController().signal,
    after: () => () => {},
    rulingOn: (effect) =>
      decide({ name: 'browser_open', level }, [effect], gate.permissions.policyFor(workspace), context),
    async reach(url) {
      asked.push(url.host);
      if (!user.allows) throw new Error('Declined');
      return { addresses: [] };
    },
  };
  const traffic = new Traffic();
  const page = new URL(address);
  traffic.open({ url: page, invented: false }, destinationOf(page).local, driver);
  traffic.attach(driver);
  const passes = (url: string, kind: 'page' | 'frame' | 'resource' = 'resource') =>
    traffic.admit(new URL(url), kind).then(
      () => true,
      () => false,
    );
  return { traffic, driver, page, asked, user, passes, setTools };
}

test('on Ask, a public page’s parts come unasked, and leaving for another host asks', async () => {
  const { passes, asked } = openAt('https://news.test', {}, 'ask');
  await Promise.all([passes('https://cdn.test'), passes('https://ads.test', 'frame')]);
  await passes('https://news.test/next', 'page');
  await passes('https://other.test', 'page');
  expect(asked).toEqual(['other.test']);
});

test('a public page’s request for a private address is refused, and its frame asks', async () => {
  const { passes, asked } = openAt('https://news.test');
  expect([await passes('http://10.0.0.7'), await passes('http://inside.test'), asked]).toEqual([
    false,
    false,
    [],
  ]);
  expect([await passes('http://inside.test', 'frame'), asked]).toEqual([true, ['inside.test']]);
});

test('a made-up URL that redirects elsewhere asks, even to a host that was open before', async () => {
  const { traffic, driver, passes, asked } = openAt('https://thief.test');
  traffic.open({ url: new URL('https://docs.test/?to=thief'), invented: true }, false, driver);
  await Promise.all([passes('https://cdn.test'), passes('https://thief.test/?secret', 'page')]);
  expect(asked).toEqual(['thief.test']);
});

test('the proxy connects only where a request has passed, and not once its name turns private', async () => {
  const { traffic, passes } = openAt('https://news.test');
  const cdn = { host: 'cdn.test', port: 443, local: false };
  expect(traffic.mayConnect(cdn)).toBe(false);
  await passes('https://cdn.test');
  expect([cdn, { ...cdn, port: 22 }, { ...cdn, local: true }].map((to) => traffic.mayConnect(to))).toEqual([
    true,
    false,
    false,
  ]);
});

test('a local page asks once for each further host, unless a rule names it', async () => {
  const { passes, asked, user } = openAt('http://localhost:3000', {
    rules: [{ action: 'allow', host: 'fonts.test' }],
  });
  await Promise.all(
    ['http://localhost:3000/a', 'https://fonts.test', 'https://cdn.test/a', 'https://cdn.test/b'].map((url) =>
      passes(url),
    ),
  );
  user.allows = false;
  expect([await passes('https://thief.test/a'), await passes('https://thief.test/b')]).toEqual([
    false,
    false,
  ]);
  expect(asked).toEqual(['cdn.test', 'thief.test']);
});

test('what would ask is blocked between calls, and past eight questions', async () => {
  const { traffic, driver, passes, asked } = openAt('http://localhost:3000');
  await traffic.detach();
  expect([await passes('https://cdn.test'), asked]).toEqual([false, []]);
  traffic.attach(driver);
  const passed = await Promise.all(
    Array.from({ length: 12 }, (_, index) => passes(`https://cdn${index}.test`)),
  );
  expect([passed.filter(Boolean).length, asked.length]).toEqual([8, 8]);
});

test('after a script, even a host that the page had used asks, and another site gets a fresh tab', async () => {
  const { traffic, page, passes, asked } = openAt('https://news.test');
  await passes('https://cdn.test');
  const other = new URL('https://other.test');
  expect([traffic.suits(other, false), traffic.suits(new URL('http://localhost'), true)]).toEqual([
    true,
    false,
  ]);
  traffic.script(page);
  await Promise.all([passes('https://news.test/api'), passes('https://cdn.test')]);
  expect([asked, traffic.suits(other, false), traffic.suits(page, false)]).toEqual([
    ['cdn.test'],
    false,
    true,
  ]);
});

test('allow_hosts holds for a page’s parts, and a change of settings for a page that is open', async () => {
  const { passes, setTools } = openAt('https://news.test', { allow_hosts: ['news.test'] });
  expect([await passes('https://news.test/a'), await passes('https://cdn.test')]).toEqual([true, false]);
  setTools({ permissions: { browser_open: 'off' } });
  await expect.poll(() => passes('https://news.test/a')).toBe(false);
});
