// Signing in with the user's browser: OAuth with PKCE, by discovery or by the entry's own keys.
import { randomUUID } from 'node:crypto';
import {
  discoverOAuthServerInfo,
  exchangeAuthorization,
  registerClient,
  startAuthorization,
} from '@modelcontextprotocol/sdk/client/auth.js';
import { checkResourceAllowed } from '@modelcontextprotocol/sdk/shared/auth-utils.js';
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
} from '@modelcontextprotocol/sdk/shared/auth.js';
import { unlessAborted } from '#main/common/abort.ts';
import { codeOf } from '#main/common/errors.ts';
import { shorten } from '#main/common/words.ts';
import { isLocalHost } from '#main/net/addresses.ts';
import { listenForCallback, type Callback } from '#main/net/callback.ts';
import type { Fetch } from '#main/net/fetch.ts';
import type { McpEntry } from '#main/store/mcp-settings.ts';
import type { SignInStep } from '#preload/mcp.ts';
import type { Challenge } from '../errors.ts';
import { signInByCode } from './device-flow.ts';
import { describeOAuthError, oauthFetch, tokenRequestFor, toTokens, type Tokens } from './oauth.ts';

const REDIRECT_PORT = 18_801;

export interface SignInRequest {
  serverUrl: URL | undefined;
  options: NonNullable<McpEntry['oauth']>;
  challenge: Challenge;
  /** The scopes of the sign-in that this one replaces. */
  granted: string | undefined;
  signal: AbortSignal;
  show: (step: SignInStep) => Promise<void>;
}

interface Authority {
  metadata: AuthorizationServerMetadata;
  resource?: string;
  scopes?: string[];
}

/** A server must not lead the browser to another program, or Sluice into the user's own network. */
export function checkDiscovered(address: string | URL, serverUrl: URL): void {
  const { protocol, hostname, origin } = new URL(address);
  const isFit = isLocalHost(serverUrl.hostname)
    ? protocol === 'https:' || (protocol === 'http:' && isLocalHost(hostname))
    : origin === serverUrl.origin || (protocol === 'https:' && !isLocalHost(hostname));
  if (isFit) return;
  const named = shorten(`${protocol}//${hostname}`, 100);
  throw new Error(`the server points to ${named}. If that is right, set oauth.auth_url and oauth.token_url.`);
}

const metadataOf = (authUrl: string, tokenUrl: string): AuthorizationServerMetadata => ({
  issuer: '',
  authorization_endpoint: authUrl,
  token_endpoint: tokenUrl,
  response_types_supported: ['code'],
});

async function discover({ serverUrl, challenge, signal }: SignInRequest): Promise<Authority> {
  if (!serverUrl) throw new Error('a server without a url needs oauth.auth_url or oauth.device_url.');
  const fetchFn: Fetch = async (url, init) => {
    checkDiscovered(url, serverUrl);
    return oauthFetch(signal)(url, init);
  };
  const found = await discoverOAuthServerInfo(serverUrl, { ...challenge, fetchFn });
  const { resource, scopes_supported: scopes } = found.resourceMetadata ?? {};
  if (resource && !checkResourceAllowed({ requestedResource: serverUrl, configuredResource: resource }))
    throw new Error(`the server asks for a token that is meant for ${shorten(resource, 200)}.`);
  // Revision 2025-03-26 lets a server publish nothing, and use these paths.
  const at = (path: string): string => new URL(path, found.authorizationServerUrl).href;
  const metadata = found.authorizationServerMetadata ?? {
    ...metadataOf(at('/authorize'), at('/token')),
    registration_endpoint: at('/register'),
  };
  for (const url of [
    metadata.authorization_endpoint,
    metadata.token_endpoint,
    metadata.registration_endpoint,
  ])
    if (url) checkDiscovered(url, serverUrl);
  return { metadata, resource, scopes };
}

/** The user's choice, or else the server's. A step up keeps what was granted before. */
function scopeFor(
  { options, challenge, granted }: SignInRequest,
  offered: string[] = [],
): string | undefined {
  const chosen = [options.scopes ?? []].flat();
  const scopes =
    challenge.error === 'insufficient_scope'
      ? [...chosen, granted, challenge.scope]
      : chosen.length > 0
        ? chosen
        : [challenge.scope ?? offered].flat();
  return [...new Set(scopes.join(' ').match(/\S+/g))].join(' ') || undefined;
}

async function listen(
  { redirect_port: port, client_id: id }: SignInRequest['options'],
  state: string,
): Promise<Callback> {
  try {
    return await listenForCallback(port ?? REDIRECT_PORT, state);
  } catch (error) {
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    // A client that is yet to be registered can come back to any port.
    if (port === undefined && !id) return listenForCallback(0, state);
    throw new Error(`port ${port ?? REDIRECT_PORT} is in use. Free it, or change oauth.redirect_port.`);
  }
}

async function register(
  { metadata }: Authority,
  redirectUrl: string,
  scope: string | undefined,
  fetchFn: Fetch,
): Promise<OAuthClientInformationMixed> {
  if (!metadata.registration_endpoint)
    throw new Error(
      'the server registers no clients by itself. Give it oauth.client_id, or a token in its headers.',
    );
  const methods = metadata.token_endpoint_auth_methods_supported;
  const clientMetadata = {
    client_name: 'Sluice',
    redirect_uris: [redirectUrl],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method:
      ['none', 'client_secret_basic', 'client_secret_post'].find((method) => methods?.includes(method)) ??
      'none',
  };
  return registerClient(metadata.registration_endpoint, { metadata, clientMetadata, scope, fetchFn });
}

async function signInByBrowser(
  request: SignInRequest,
  given: OAuthClientInformationMixed | undefined,
): Promise<Tokens> {
  const { options, signal, show } = request;
  const { auth_url: authUrl, token_url: tokenUrl } = options;
  const authority: Authority =
    authUrl && tokenUrl ? { metadata: metadataOf(authUrl, tokenUrl) } : await discover(request);
  const { metadata, resource } = authority;
  const [scope, state, fetchFn] = [scopeFor(request, authority.scopes), randomUUID(), oauthFetch(signal)];
  const callback = await listen(options, state);
  try {
    const client = given ?? (await register(authority, callback.url, scope, fetchFn));
    const { authorizationUrl, codeVerifier } = await startAuthorization(metadata.authorization_endpoint, {
      metadata,
      clientInformation: client,
      redirectUrl: callback.url,
      scope,
      state,
      resource,
    });
    await show({ url: authorizationUrl.href });
    const query = await unlessAborted(callback.arrived, signal);
    const [code, from] = [query.get('code'), query.get('iss')];
    if (!code)
      throw new Error(`${query.get('error_description') ?? query.get('error') ?? 'no code came back'}.`);
    if (from && metadata.issuer && from !== metadata.issuer)
      throw new Error('the answer came from another issuer.');

    const authMethods = authUrl
      ? ['client_secret_post', 'none']
      : metadata.token_endpoint_auth_methods_supported;
    const issuer = { tokenUrl: metadata.token_endpoint, authMethods, client, resource };
    const exchange = { authorizationCode: code, codeVerifier, redirectUri: callback.url, fetchFn };
    return toTokens(
      issuer,
      await exchangeAuthorization(issuer.tokenUrl, { ...tokenRequestFor(issuer), ...exchange }),
      scope,
    );
  } finally {
    callback.close();
  }
}

export async function signIn(request: SignInRequest): Promise<Tokens> {
  const { client_id, client_secret, device_url: deviceUrl, token_url: tokenUrl } = request.options;
  const client = client_id ? { client_id, client_secret } : undefined;
  try {
    if (client && deviceUrl && tokenUrl)
      return await signInByCode(deviceUrl, { tokenUrl, client }, scopeFor(request), request);
    return await signInByBrowser(request, client);
  } catch (error) {
    request.signal.throwIfAborted();
    throw new Error(`The sign-in failed: ${shorten(describeOAuthError(error), 400)}`);
  }
}
