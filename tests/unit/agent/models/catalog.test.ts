import { afterEach, expect, test, vi } from 'vitest';
import { findLocalServers, listModels } from '#main/agent/models/catalog.ts';
import { anthropic, chat, google } from './harness.ts';

afterEach(() => vi.unstubAllEnvs());

const ok = (body: object | string) => ({ status: 200, body });

async function serving(data: object[] | null, pages = {}) {
  const opened = await chat();
  Object.assign(opened.server.pages, { '/v1/models': ok({ data }) }, pages);
  return opened;
}

test.each([
  ['llama.cpp', { meta: { n_ctx: 4096, n_ctx_train: 32_768 } }, {}],
  [
    'older llama.cpp',
    { meta: null },
    { '/props': ok({ model_alias: 'm', default_generation_settings: { n_ctx: 4096 } }) },
  ],
  ['vLLM', { max_model_len: 4096 }, {}],
  ['Ollama', {}, { '/api/ps': ok({ models: [{ name: 'm', context_length: 4096 }] }) }],
  [
    'LM Studio',
    {},
    {
      '/api/v1/models': ok({
        models: [{ loaded_instances: [{ id: 'm', config: { context_length: 4096 } }] }],
      }),
    },
  ],
])('reads the loaded context from %s', async (_name, fields, pages) => {
  const { endpoint } = await serving(
    [{ id: 'm', ...fields }, { id: 'idle' }, { id: 'nomic-embed-text' }],
    pages,
  );
  expect(await listModels(endpoint)).toEqual([{ id: 'm', contextWindow: 4096 }, { id: 'idle' }]);
});

test("follows Anthropic's pages, and stops at a cursor that repeats", async () => {
  const { server, endpoint } = await anthropic();
  const page = (id: string) => ok({ data: [{ id, max_input_tokens: 200_000 }], has_more: true, last_id: id });
  Object.assign(server.pages, {
    '/v1/models': page('a'),
    '/v1/models?after_id=a': page('b'),
    '/v1/models?after_id=b': page('b'),
  });
  expect(await listModels(endpoint)).toEqual(['a', 'b'].map((id) => ({ id, contextWindow: 200_000 })));
});

test("follows Google's pages, and keeps the models that can chat", async () => {
  const { server, endpoint } = await google();
  const model = (id: string, method: string) => ({
    name: `models/${id}`,
    inputTokenLimit: 1000,
    supportedGenerationMethods: [method],
  });
  Object.assign(server.pages, {
    '/v1beta/models': ok({ models: [model('imagen', 'predict')], nextPageToken: 'a+b=' }),
    '/v1beta/models?pageToken=a%2Bb%3D': ok({ models: [model('gemini', 'generateContent')] }),
  });
  expect(await listModels(endpoint)).toEqual([{ id: 'gemini', contextWindow: 1000 }]);
});

test.each([
  [{ status: 401 }, /did not accept the API key/],
  [ok('<h1>Shop</h1>'), /does not answer like a model server/],
  [ok({ hello: 'world' }), /does not answer like a model server/],
])('explains the answer %j', async (answer, expected) => {
  const { endpoint } = await serving([], { '/v1/models': answer });
  await expect(listModels(endpoint)).rejects.toThrow(expected);
});

test('finds the servers that answer, and gives each a name of its own', async () => {
  const servers = await Promise.all([
    serving([{ id: 'm', owned_by: 'llamacpp', meta: { n_ctx: 512 } }]),
    serving([], { '/v1/models': ok('Another program') }),
    serving([{ id: 'n', owned_by: 'llamacpp' }]),
    serving(null),
    serving([]),
  ]);
  const urls = servers.map(({ server }) => server.url);
  await servers[4].server.close();
  vi.stubEnv('SLUICE_LOCAL_SERVERS', `${urls.join(', ')},not a URL`);
  expect(await findLocalServers()).toEqual([
    { name: 'llamacpp', title: 'llama.cpp', baseUrl: urls[0], models: [{ id: 'm', contextWindow: 512 }] },
    { name: 'llamacpp-2', title: 'llama.cpp', baseUrl: urls[2], models: [{ id: 'n' }] },
    { name: 'local', title: 'Local server', baseUrl: urls[3], models: [] },
  ]);
});

test('an empty list of local servers finds none', async () => {
  vi.stubEnv('SLUICE_LOCAL_SERVERS', '');
  expect(await findLocalServers()).toEqual([]);
});
