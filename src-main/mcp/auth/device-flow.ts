// Signing in by typing a code into a page (RFC 8628).
import { setTimeout } from 'node:timers/promises';
import { OAuthTokensSchema } from '@modelcontextprotocol/sdk/shared/auth.js';
import * as z from 'zod';
import { oauthFetch, toTokens, type Issuer, type Tokens } from './oauth.ts';
import type { SignInRequest } from './sign-in.ts';

const SLOW_DOWN_SECONDS = 5;

const REASONS: Record<string, string> = {
  access_denied: 'it was declined',
  expired_token: 'the code has expired',
  token_expired: 'the code has expired',
  device_flow_disabled: 'the device flow is not enabled for this app',
  incorrect_client_credentials: 'the client id is wrong',
};

const reply = z.looseObject({ error: z.string().optional(), interval: z.number().nonnegative().optional() });
const offer = z.object({
  device_code: z.string(),
  user_code: z.string().max(100),
  verification_uri: z.url({ protocol: /^https?$/ }),
});

export async function signInByCode(
  deviceUrl: string,
  issuer: Issuer,
  scope: string | undefined,
  { signal, show }: SignInRequest,
): Promise<Tokens> {
  async function post(url: string, form: Record<string, string>): Promise<z.output<typeof reply>> {
    const response = await oauthFetch(signal)(url, {
      method: 'POST',
      headers: { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded' },
      body: new URLSearchParams({ client_id: issuer.client.client_id, ...form }),
    });
    const { data } = reply.safeParse(await response.json().catch(() => null));
    if (!data) throw new Error(`${new URL(url).host} answered with HTTP ${response.status}.`);
    if (!data.error || ['authorization_pending', 'slow_down'].includes(data.error)) return data;
    throw new Error(`${REASONS[data.error] ?? data.error}.`);
  }

  const first = await post(deviceUrl, scope ? { scope } : {});
  const { device_code, user_code: code, verification_uri: url } = offer.parse(first);
  await show({ url, code });
  for (let seconds = first.interval ?? SLOW_DOWN_SECONDS; ;) {
    await setTimeout(seconds * 1000, undefined, { signal });
    const grant_type = 'urn:ietf:params:oauth:grant-type:device_code';
    const answer = await post(issuer.tokenUrl, { device_code, grant_type });
    if (!answer.error) return toTokens(issuer, OAuthTokensSchema.parse(answer), scope);
    if (answer.error === 'slow_down') seconds = answer.interval ?? seconds + SLOW_DOWN_SECONDS;
  }
}
