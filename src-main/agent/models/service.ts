// From a provider's settings to the address, key and wire format that are really used.
import { isLoopback } from '#main/net/addresses.ts';
import type { ProviderType } from '#preload/settings.ts';
import type { Endpoint } from './endpoint.ts';

export interface Service {
  name: string;
  format: 'chat' | 'responses' | 'anthropic' | 'google';
  /** With the version, and no trailing slash. */
  baseUrl: string;
  /** Whether this is the vendor's own API and not a `base_url`. */
  official: boolean;
  apiKey?: string;
}

const VENDORS: Partial<Record<ProviderType, { baseUrl: string; keyVariables: string[] }>> = {
  openai: { baseUrl: 'https://api.openai.com/v1', keyVariables: ['OPENAI_API_KEY'] },
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', keyVariables: ['ANTHROPIC_API_KEY'] },
  google: {
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  },
};

export function resolveService(endpoint: Endpoint): Service {
  const { name, type } = endpoint;
  const format = formatOf(endpoint);
  const ownKey = cleanKey(name, endpoint.apiKey);
  if (endpoint.baseUrl) {
    // A key in the environment belongs to the vendor, so it never goes to another address.
    const baseUrl = cleanBaseUrl(endpoint, endpoint.baseUrl.trim());
    return { name, format, baseUrl, official: false, apiKey: ownKey };
  }
  const vendor = VENDORS[type];
  if (!vendor) throw new Error(`${name} has no address. Set providers.${name}.base_url.`);
  const { baseUrl, keyVariables } = vendor;
  const apiKey = ownKey ?? cleanKey(name, keyVariables.map((key) => process.env[key]).find(Boolean));
  if (!apiKey) {
    throw new Error(`${name} has no API key. Set providers.${name}.api_key or ${keyVariables[0]}.`);
  }
  return { name, format, baseUrl, official: true, apiKey };
}

function formatOf({ type, api, baseUrl }: Endpoint): Service['format'] {
  if (type === 'anthropic' || type === 'google') return type;
  return api ?? (type === 'openai' && !baseUrl ? 'responses' : 'chat');
}

function cleanKey(name: string, typed = ''): string | undefined {
  const key = typed.trim();
  if (/^[ -~]*$/.test(key)) return key || undefined;
  throw new Error(`The API key for ${name} has a character that no key has. Paste it again.`);
}

function cleanBaseUrl({ name, type }: Endpoint, typed: string): string {
  const setting = `providers.${name}.base_url`;
  const hasScheme = typed.includes('://');
  const url = URL.parse(hasScheme ? typed : `http://${typed}`);
  // Plain HTTP is assumed only where a key cannot be overheard.
  if (!url || !/^https?:$/.test(url.protocol) || !(hasScheme || isLoopback(url))) {
    throw new Error(`${setting} must be a URL that starts with http:// or https://.`);
  }
  if (url.username || url.password || url.search) {
    throw new Error(`${setting} cannot hold a password or a "?" query. A key goes in api_key.`);
  }
  const path = url.pathname.replace(/(\/(chat\/completions|responses|messages))?\/*$/, '');
  // Anthropic's own clients add the version, so gateways publish their address without it.
  const lacksVersion = type === 'anthropic' ? !path.endsWith('/v1') : path === '';
  const version = type === 'google' ? '/v1beta' : '/v1';
  return url.origin + path + (lacksVersion ? version : '');
}
