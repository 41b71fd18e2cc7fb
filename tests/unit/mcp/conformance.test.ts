// The protocol's own test suite. It starts a command for each scenario, which here hands over to a real core.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '#tests/support/folders.ts';
import { listen, packageScript } from '#tests/support/mcp-servers.ts';
import { ON_LOOPBACK, startWithServers, visit } from '#tests/support/mcp.ts';

const RELAY = `
const { DRIVER, MCP_CONFORMANCE_SCENARIO: name, MCP_CONFORMANCE_CONTEXT: context = '{}' } = process.env;
const body = JSON.stringify({ ...JSON.parse(context), name, url: process.argv.at(-1) });
const response = await fetch(DRIVER, { method: 'POST', body });
console.error(await response.text());
process.exit(response.ok ? 0 : 1);`;

/** The address is only ever sent as a name; nothing fetches it. */
const PUBLISHED_CLIENT = 'https://conformance-test.local/client-metadata.json';

/** Does as a user would: calls every tool, takes the defaults of a form, and signs in when told to, twice at most. */
async function useServer(scenario: Record<string, string>, whenDone: typeof onTestFinished) {
  const {
    name,
    url,
    client_secret,
    client_id = name === 'auth/basic-cimd' ? PUBLISHED_CLIENT : undefined,
  } = scenario;
  const oauth = { client_id, client_secret, redirect_port: 0 };
  const core = await startWithServers({ s: { url, oauth } }, { whenDone });
  const connection = core.connection('s');
  const answering = setInterval(() => core.questions.at(-1)?.reply('Skip the rest'), 10);
  try {
    for (let signIns = 0; ; signIns++) {
      for (const tool of core.toolNames()) await core.call(tool, { a: 1, b: 2 });
      if (connection.status !== 'sign-in' || signIns === 2) break;
      await connection.account.signIn(visit);
      await connection.restart();
    }
    if (connection.problem) throw new Error(connection.problem);
  } finally {
    clearInterval(answering);
    await core.mcp.close();
  }
}

async function runSuite(args: string[], whenDone: typeof onTestFinished) {
  const folder = tempFolder();
  writeFileSync(join(folder, 'relay.mjs'), RELAY);
  const driver = await listen(async (request, response) => {
    await useServer((await json(request)) as Record<string, string>, whenDone).then(
      () => response.end(),
      (error: Error) => response.writeHead(500).end(error.stack),
    );
  });
  whenDone(driver.close);
  const words = [
    ...ON_LOOPBACK,
    packageScript('conformance'),
    'client',
    '--command',
    'node relay.mjs',
    ...args,
  ];
  return new Promise<{ failed: boolean; report: string }>((resolve) => {
    const options = { cwd: folder, env: { ...process.env, DRIVER: driver.origin } };
    execFile(process.execPath, words, options, (error, stdout, stderr) =>
      resolve({ failed: Boolean(error), report: stripVTControlCharacters(stderr + stdout) }),
    );
  });
}

test.for([
  ['auth', 14],
  ['backcompat', 2],
] as const)('the %s suite', async ([suite, scenarios], context) => {
  const { failed, report } = await runSuite(['--suite', suite], context.onTestFinished);
  expect(failed, report).toBe(false);
  expect(report.match(/^✓ auth\/.* 0 failed$/gm), report).toHaveLength(scenarios);
});

test.for(['initialize', 'tools_call', 'elicitation-sep1034-client-defaults', 'auth/resource-mismatch'])(
  '%s',
  async (scenario, context) => {
    const { failed, report } = await runSuite(['--scenario', scenario], context.onTestFinished);
    expect(failed, report).toBe(false);
    expect(report).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  },
);

// It allows a reconnection 200 ms of lateness, which a busy machine can use up.
test('sse-retry', { retry: 2 }, async (context) => {
  const { failed, report } = await runSuite(['--scenario', 'sse-retry'], context.onTestFinished);
  expect(failed, report).toBe(false);
  expect(report).toMatch(/Passed: 3\/3, 0 failed/);
});
