// Which models a provider has, and which model servers run on this machine.
import type { LocalServer, ModelInfo } from '#preload/settings.ts';
import type { Endpoint } from './endpoint.ts';
import { toModelError } from './failures.ts';
import { readListing } from './listing.ts';
import { resolveService } from './service.ts';

const LIST_TIMEOUT_MS = 15_000;
const PROBE_TIMEOUT_MS = 1500;

/** `owner` is what each writes as a model's `owned_by`, which tells it apart on any port. */
const KNOWN_SERVERS = [
  { name: 'ollama', title: 'Ollama', port: '11434', owner: 'library' },
  { name: 'lmstudio', title: 'LM Studio', port: '1234', owner: 'organization_owner' },
  { name: 'llamacpp', title: 'llama.cpp', port: '8080', owner: 'llamacpp' },
  { name: 'vllm', title: 'vLLM', port: '8000', owner: 'vllm' },
];

/** Rejects with an Error fit to show the user, so it also serves to test a connection. */
export async function listModels(endpoint: Endpoint): Promise<ModelInfo[]> {
  const service = resolveService(endpoint);
  try {
    return (await readListing(service, AbortSignal.timeout(LIST_TIMEOUT_MS))).models;
  } catch (error) {
    throw toModelError(service, error);
  }
}

export async function findLocalServers(): Promise<LocalServer[]> {
  const addresses =
    process.env.SLUICE_LOCAL_SERVERS?.split(',').filter((address) => address.trim()) ??
    KNOWN_SERVERS.map(({ port }) => `http://127.0.0.1:${port}`);
  const probes = await Promise.allSettled(addresses.map(probe));
  const servers = probes.filter((result) => result.status === 'fulfilled').map(({ value }) => value);
  return servers.map((server, index) => {
    const namesakes = servers.slice(0, index).filter(({ name }) => name === server.name).length;
    return namesakes > 0 ? { ...server, name: `${server.name}-${namesakes + 1}` } : server;
  });
}

async function probe(address: string): Promise<LocalServer> {
  const service = resolveService({ name: 'local', type: 'openai-compatible', baseUrl: address });
  const { models, owners } = await readListing(service, AbortSignal.timeout(PROBE_TIMEOUT_MS));
  const { baseUrl } = service;
  const { name = 'local', title = 'Local server' } =
    KNOWN_SERVERS.find(({ owner }) => owners.includes(owner)) ??
    KNOWN_SERVERS.find(({ port }) => port === new URL(baseUrl).port) ??
    {};
  return { name, title, baseUrl, models };
}
