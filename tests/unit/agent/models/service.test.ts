import { afterEach, expect, test, vi } from 'vitest';
import { resolveService } from '#main/agent/models/service.ts';
import { FORMATS } from './harness.ts';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['openai-compatible', 'localhost:11434', 'http://localhost:11434/v1'],
  ['openai-compatible', ' http://box:8080/ ', 'http://box:8080/v1'],
  ['openai-compatible', 'http://box/v1/chat/completions/', 'http://box/v1'],
  ['openai', 'https://gateway.test/v1beta/openai/', 'https://gateway.test/v1beta/openai'],
  ['anthropic', 'https://gateway.test/anthropic', 'https://gateway.test/anthropic/v1'],
  ['anthropic', 'https://gateway.test/v1/messages', 'https://gateway.test/v1'],
  ['google', 'https://gateway.test', 'https://gateway.test/v1beta'],
] as const)('for %s, reads "%s" as %s', (type, baseUrl, expected) => {
  expect(resolveService({ name: 'p', type, baseUrl }).baseUrl).toBe(expected);
});

test.each([
  [{}, /Set providers\.p\.base_url/],
  [{ baseUrl: 'gateway.test/v1' }, /starts with http:\/\/ or https:\/\//],
  [{ baseUrl: 'ftp://gateway.test' }, /starts with http/],
  [{ baseUrl: 'https://me:secret@gateway.test' }, /cannot hold a password/],
  [{ baseUrl: 'localhost', apiKey: 'sk-one\ntwo' }, /^The API key for p has a character/],
])('refuses %j', (settings, expected) => {
  expect(() => resolveService({ name: 'p', type: 'openai-compatible', ...settings })).toThrow(expected);
});

test('OpenAI itself gets the Responses API and the key in the environment', () => {
  vi.stubEnv('OPENAI_API_KEY', 'from-env');
  expect(resolveService({ name: 'p', type: 'openai' })).toMatchObject({
    format: 'responses',
    apiKey: 'from-env',
  });
  expect(resolveService({ name: 'p', type: 'openai', api: 'chat', apiKey: ' own\n' })).toMatchObject({
    format: 'chat',
    apiKey: 'own',
  });
  vi.stubEnv('OPENAI_API_KEY', '');
  expect(() => resolveService({ name: 'p', type: 'openai' })).toThrow(
    'providers.p.api_key or OPENAI_API_KEY',
  );
});

test.each(FORMATS)('%s sends no key from the environment to a base_url', async (_name, open) => {
  for (const vendor of ['OPENAI', 'ANTHROPIC', 'GEMINI', 'GOOGLE_GENERATIVE_AI']) {
    vi.stubEnv(`${vendor}_API_KEY`, 'from-env');
  }
  const { server, ask } = await open({ apiKey: undefined });
  server.reply({ text: 'Hi' });
  await ask();
  expect(JSON.stringify(server.exchanges)).not.toContain('from-env');
});
