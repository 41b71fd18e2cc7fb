// Talking to an authorisation server, once it is known.
import { refreshAuthorization } from '@modelcontextprotocol/sdk/client/auth.js';
import { OAuthError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from '@modelcontextprotocol/sdk/shared/auth.js';
import { messageOf } from '#main/common/errors.ts';
import { fetchUpTo, type Fetch } from '#main/net/fetch.ts';

const MAX_ANSWER_BYTES = 2 ** 20;
const REQUEST_MS = 12_000;
const EXPIRY_MARGIN_MS = 30_000;
const SPENT = ['invalid_grant', 'invalid_client', 'unauthorized_client'];

/** Who issues tokens, and to whom. */
export interface Issuer {
  tokenUrl: string;
  authMethods?: string[];
  client: OAuthClientInformationMixed;
  /** The server that the tokens are for. */
  resource?: string;
}

/** With their issuer, so that no later answer of the server's can redirect a refresh. */
export interface Tokens extends Issuer {
  access: string;
  refresh?: string;
  expiresAt?: number;
  scope?: string;
}

/** GitHub reports errors with status 200, where the SDK would look for a token. */
export function oauthFetch(signal?: AbortSignal): Fetch {
  return async (url, init) => {
    const limits = [AbortSignal.timeout(REQUEST_MS), ...(signal ? [signal] : [])];
    const response = await fetchUpTo(MAX_ANSWER_BYTES, url, { ...init, signal: AbortSignal.any(limits) });
    if (response.status !== 200 || init?.method !== 'POST') return response;
    const body = (await response.json()) as { error?: string };
    if (body.error === 'bad_refresh_token') body.error = 'invalid_grant';
    return Response.json(body, { status: body.error ? 400 : 200 });
  };
}

/** What the SDK's token requests need to know. */
export function tokenRequestFor({ tokenUrl, authMethods, client, resource }: Issuer): {
  metadata: AuthorizationServerMetadata;
  clientInformation: OAuthClientInformationMixed;
  resource?: string;
} {
  const metadata = { token_endpoint: tokenUrl, token_endpoint_auth_methods_supported: authMethods };
  return { metadata: metadata as AuthorizationServerMetadata, clientInformation: client, resource };
}

export function toTokens(issuer: Issuer, given: OAuthTokens, requestedScope?: string): Tokens {
  const lifeMs = (given.expires_in ?? 0) * 1000;
  return {
    ...issuer,
    access: given.access_token,
    refresh: given.refresh_token,
    expiresAt: lifeMs > 0 ? Date.now() + lifeMs - Math.min(EXPIRY_MARGIN_MS, lifeMs / 10) : undefined,
    scope: requestedScope,
  };
}

export function describeOAuthError(error: unknown): string {
  return error instanceof OAuthError ? error.message || error.errorCode : messageOf(error);
}

/** Undefined if the refresh token is no good any more. Any other failure throws, and keeps the sign-in. */
export async function refresh(tokens: Tokens): Promise<Tokens | undefined> {
  try {
    const request = { ...tokenRequestFor(tokens), refreshToken: tokens.refresh ?? '', fetchFn: oauthFetch() };
    return toTokens(tokens, await refreshAuthorization(tokens.tokenUrl, request), tokens.scope);
  } catch (error) {
    if (error instanceof OAuthError && SPENT.includes(error.errorCode)) return undefined;
    throw new Error(`The token could not be refreshed: ${describeOAuthError(error)}`);
  }
}
