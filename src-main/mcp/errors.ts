/** The request provably did not run, so it may be sent again. */
export class NotRun extends Error {}

/** Nothing answered at the server's address. */
export class Unreachable extends NotRun {}

/** What a server's 401 or 403 says about signing in. */
export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
  error?: string;
}

/** It cannot be tried without a token. */
export class NoToken extends Error {}

export class Denied extends NotRun {
  readonly challenge: Challenge;
  /** Other credentials could help. */
  readonly wantsSignIn: boolean;

  constructor(status: number, challenge: Challenge) {
    const lacksScope = challenge.error === 'insufficient_scope';
    const want = lacksScope
      ? `needs more access (${challenge.scope ?? 'a wider scope'})`
      : status === 401
        ? 'needs a sign-in or a valid token'
        : 'refused access';
    super(`The server ${want} (HTTP ${status}).`);
    this.challenge = challenge;
    this.wantsSignIn = lacksScope || status === 401;
  }
}
