import { expect, onTestFinished, test } from 'vitest';
import { detailsOf } from '#main/mcp/entry.ts';
import { ServerLog } from '#main/mcp/log.ts';
import { replaceSecrets } from '#main/store/mcp-secrets.ts';
import { tempFolder } from '#tests/support/folders.ts';
import { listen, scriptedStdio } from '#tests/support/mcp-servers.ts';
import { startWithServers } from '#tests/support/mcp.ts';

function masked(...args: string[]) {
  const entry = { args };
  replaceSecrets(entry, () => '*');
  return entry.args;
}

test.for([
  [
    ['--api-key', 'abc123'],
    ['--api-key', '*'],
  ],
  [['--access-token=abc123'], ['--access-token=*']],
  [
    ['-e', 'SERVICE_TOKEN=abc123'],
    ['-e', 'SERVICE_TOKEN=*'],
  ],
  [['Authorization: Bearer abc123'], ['Authorization: Bearer *']],
  [['https://h/mcp?tavilyApiKey=abc123&a=b'], ['https://h/mcp?tavilyApiKey=*&a=b']],
  [['postgres://me:abc123@db/x'], ['postgres://me:*@db/x']],
  [[`ghp_${'a'.repeat(36)}`], ['*']],
])('%j holds a secret', ([args = [], expected]) => {
  expect(masked(...args)).toEqual(expected);
});

test.for([
  ['--token-file', 'tokens.json'],
  ['--sort-key', 'created_at'],
  ['--api-key', '${API_KEY}'],
  ['--no-token', 'package-name'],
  ['--client-secret', '/etc/secret.json'],
  ['Authorization: Bearer ${TOKEN}'],
  ['Authorization:${AUTH_HEADER}'],
  ['https://me:${secret:0123456789}@h/?token=${secret:0123456789}'],
  ['ghcr.io/acme/secret:latest'],
  ['sk-mcp-server'],
])('%j holds none', (args) => {
  expect(masked(...args)).toEqual(args);
});

test('secrets in args and url leave the file, reach the server, and show nowhere else', async () => {
  const asked: unknown[] = [];
  const remote = await listen((request, response) => {
    asked.push([request.url, request.headers.authorization]);
    response.writeHead(500).end(`No ${request.url}`);
  });
  onTestFinished(remote.close);
  const { entry, heard } = scriptedStdio(tempFolder(), { stderr: 'using key-12345' });
  const core = await startWithServers({
    local: { ...entry, args: [...entry.args, '--api-key', 'key-12345'] },
    remote: { url: `http://me:pass-13579@127.0.0.1:${remote.port}/mcp?token=token-67890` },
  });
  expect(heard('start')).toMatchObject([{ argv: ['--api-key', 'key-12345'] }]);
  expect(asked).toEqual([['/mcp?token=token-67890', `Basic ${btoa('me:pass-13579')}`]]);
  await expect.poll(() => core.savedTools().mcp_servers.remote.url).toMatch(/token=\$\{secret:\w+\}$/);

  expect(core.server('local').target).toMatch(/ --api-key …$/);
  const logs = ['local', 'remote'].map((name) => core.connection(name).log.lines);
  const everywhere = JSON.stringify([core.savedTools(), core.mcp.view(core.workspace), logs]);
  expect(everywhere).toContain('No /mcp?token=[hidden]');
  expect(everywhere).not.toMatch(/key-12345|token-67890|pass-13579/);
});

test('a secret is hidden whole when another is a part of it, and a stock password garbles nothing', () => {
  const log = new ServerLog();
  for (const secret of ['abc123', 'abc123-and-more', 'postgres']) log.conceal(secret);
  expect(log.redact('postgres has abc123-and-more')).toBe('postgres has [hidden]');
});

test('the variables that a sign-in would send are shown with the entry', () => {
  expect(detailsOf({ oauth: { client_id: '${HOME}', client_secret: '${CLOUD_KEY}' } })).toEqual([
    'oauth.client_id: ${HOME}',
    'oauth.client_secret: ${CLOUD_KEY}',
  ]);
});
