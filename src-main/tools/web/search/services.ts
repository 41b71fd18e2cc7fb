// The search providers as the user has set them up.
import type { Policy } from '#main/gate/policy.ts';
import type { Facilities } from '#main/gate/tool.ts';
import type { Bounds } from '#main/net/download.ts';
import {
  SEARCH_PROVIDERS,
  type SearchProviderName,
  type SearchProviderView,
  type SearchView,
} from '#preload/web.ts';
import { ask, endpointOf, sentence } from './ask.ts';
import { brave } from './brave.ts';
import { duckduckgo } from './duckduckgo.ts';
import { perplexity } from './perplexity.ts';
import { SearchFailure, type Hit, type Provider } from './provider.ts';
import { searxng } from './searxng.ts';
import { serpapi } from './serpapi.ts';
import { tavily } from './tavily.ts';

type WebSettings = Policy['web'];
type Secrets = Facilities['secrets'];

const PROVIDERS: Record<SearchProviderName, Provider> = {
  brave,
  tavily,
  serpapi,
  searxng,
  perplexity,
  duckduckgo,
};

const keyOf = (name: SearchProviderName): string => `tools.web.${name}.api_key`;
const fromEnvironment = ({ variable }: Pick<Provider, 'variable'>): string =>
  (variable && process.env[variable]?.trim()) || '';

function viewOf(name: SearchProviderName, web: WebSettings, secrets: Secrets): SearchProviderView {
  const { title, needs, variable } = PROVIDERS[name];
  const { enabled, base_url: baseUrl, max_results: maxResults } = web[name];
  const isSaved = needs === 'key' ? secrets.hasSecret(keyOf(name)) : needs && baseUrl;
  const from = isSaved ? 'settings' : fromEnvironment({ variable }) ? 'environment' : undefined;
  return { name, title, needs, from, variable, baseUrl, maxResults, enabled: enabled ?? (!needs || !!from) };
}

export function searchView(web: WebSettings, secrets: Secrets): SearchView {
  return { choice: web.provider, providers: SEARCH_PROVIDERS.map((name) => viewOf(name, web, secrets)) };
}

/** Undefined while it lacks what it needs. */
export function addressOf({ name, needs, from, baseUrl }: SearchProviderView): URL | undefined {
  const provider = PROVIDERS[name];
  const base = baseUrl ?? provider.baseUrl ?? fromEnvironment(provider);
  const isUsable = (!needs || from) && /^https?:$/.test(URL.parse(base)?.protocol ?? '');
  return isUsable ? endpointOf(provider, base) : undefined;
}

function whereToPut({ name, needs, variable }: SearchProviderView): string {
  const setting = needs === 'key' ? `${keyOf(name)} KEY` : `tools.web.${name}.base_url URL`;
  return `It goes in Settings > Web, in \`sluice config set ${setting}\`, or in the ${variable} variable.`;
}

export function whatIsMissing(service: SearchProviderView): string {
  const need = service.needs === 'key' ? 'an API key' : 'its http or https address';
  return `${service.title} needs ${need}. ${whereToPut(service)}`;
}

/** Throws a SearchFailure whose message is whole sentences. */
export async function searchWith(
  service: SearchProviderView,
  { query, limit = service.maxResults }: { query: string; limit?: number },
  { secrets, ...bounds }: Bounds & { secrets: Secrets },
): Promise<Hit[]> {
  const endpoint = addressOf(service);
  if (!endpoint) throw new SearchFailure(whatIsMissing(service));
  const key =
    service.needs === 'key' ? (await secrets.secret(keyOf(service.name))) || fromEnvironment(service) : '';
  try {
    return await ask(PROVIDERS[service.name], endpoint, { query, limit, key }, bounds);
  } catch (error) {
    if (!(error instanceof SearchFailure)) throw error;
    const advice = error.aboutKey
      ? ` The key can be replaced in Settings > Web (${keyOf(service.name)}).`
      : '';
    throw new SearchFailure(sentence(service.title, error) + advice, error);
  }
}

/** The user's own trial of a provider, whether or not it is turned on. Gives the number of results. */
export async function testSearch(
  name: SearchProviderName,
  tools: Pick<Policy, 'web' | 'executor'>,
  secrets: Secrets,
): Promise<number> {
  const after: Bounds['after'] = (seconds, expire) => {
    const timer = setTimeout(expire, seconds * 1000);
    return () => clearTimeout(timer);
  };
  const means = { secrets, after, seconds: tools.executor.timeout, signal: new AbortController().signal };
  return (await searchWith(viewOf(name, tools.web, secrets), { query: 'sluice gate' }, means)).length;
}
