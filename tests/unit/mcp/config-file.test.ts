import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseServers, readServers } from '#main/mcp/config-file.ts';
import { tempFolder } from '#tests/support/folders.ts';

const ENTRY = '{ "command": "npx", "args": ["-y", "café"] }';
const FOUND = [{ name: 'files', entry: { command: 'npx', args: ['-y', 'café'] } }];
const FILE = `{ "mcpServers": { "files": ${ENTRY} } }`;

const read = (content: string | Buffer) => readServers(join(tempFolder({ 'mcp.json': content }), 'mcp.json'));

test.each([
  ['a byte order mark', `\ufeff${FILE}`],
  ['UTF-16', Buffer.from(`\ufeff${FILE}`, 'utf16le')],
  ['comments, CRLF and trailing commas', `// mine\r\n{ "mcpServers": { /* one */ "files": ${ENTRY},\r\n}, }`],
  ['VS Code’s key', `{ "inputs": [], "servers": { "files": ${ENTRY} } }`],
  ['VS Code’s settings', `{ "editor.tabSize": 2, "mcp": { "servers": { "files": ${ENTRY} } } }`],
  ['a code fence', `\`\`\`json\n${FILE}\n\`\`\`\n`],
  ['no wrapper', `{ "files": ${ENTRY} }`],
  ['a README’s fragment', `"files": ${ENTRY},`],
])('reads a file with %s', (_, content) => {
  expect(read(content)).toEqual(FOUND);
});

test('a file without servers has none', () => {
  for (const content of ['', '{}', '{ "editor.tabSize": 2, "proxy": { "url": "https://example.com" } }'])
    expect(read(content)).toEqual([]);
});

test('takes other programs’ names and keys, and says what it cannot use', () => {
  const servers = {
    'Brave Search': { serverUrl: 'https://example.com', type: 'streamableHttp', disabled: true, env: null },
    'a__b.c': { command: 'x', timeout: '60000', envFile: '.env', preset: 'github', autoApprove: ['all'] },
    socket: { type: 'ws', url: 'https://example.com' },
    both: { command: 'x', url: 'https://example.com' },
    text: 'npx x',
  };
  expect(parseServers(JSON.stringify({ servers }))).toEqual([
    { name: 'Brave-Search', entry: { url: 'https://example.com', type: 'http', enabled: false } },
    { name: 'a_b-c', entry: { command: 'x', timeout: 60, env_file: '.env' } },
    { name: 'socket', problem: expect.stringMatching(/^type: /) },
    { name: 'both', problem: 'It has both a command and a url; keep one.' },
    { name: 'text', problem: expect.stringContaining('expected object') },
  ]);
});

test('a mistake is told with its line, and without the text around it', () => {
  expect(() => read('{ "mcpServers": {\n "a": { "env": { "TOKEN": "abc" "B": 1 } } } }')).toThrow(
    /mcp\.json, line 2: comma expected\.$/,
  );
  expect(() => read(' '.repeat(2 ** 20 + 1))).toThrow('up to 1 MB');
  expect(() => parseServers(ENTRY)).toThrow('without a name');
});
