// The user's sign-in to one server: its tokens in the secret store, and their refresh.
import { join } from 'node:path';
import { digestOf } from '#main/common/digest.ts';
import { withFileLock } from '#main/store/json-file.ts';
import type { Store } from '#main/store/store.ts';
import type { SignInStep } from '#preload/mcp.ts';
import type { Configured } from '../entry.ts';
import type { Challenge } from '../errors.ts';
import { expanderFor } from '../launch.ts';
import type { ServerLog } from '../log.ts';
import type { Bearer } from '../remote.ts';
import type { Tokens } from './oauth.ts';

const SIGN_IN_MS = 15 * 60_000;

const isFresh = ({ expiresAt = Infinity }: Tokens): boolean => Date.now() < expiresAt;

export class Account implements Bearer {
  /** What the server last said that it wants. */
  challenge: Challenge | undefined;
  /** Set while a sign-in waits for the browser. */
  step: SignInStep | undefined;
  readonly #server: Configured;
  readonly #store: Store;
  readonly #log: ServerLog;
  readonly #onChange: () => void;
  readonly #key: string;
  #tokens: Tokens | undefined;
  #rejected: string | undefined;
  #renewing: Promise<Tokens | undefined> | undefined;
  #signingIn: AbortController | undefined;

  constructor(server: Configured, store: Store, log: ServerLog, onChange: () => void) {
    this.#server = server;
    this.#store = store;
    this.#log = log;
    this.#onChange = onChange;
    const { name, project, entry } = server;
    // The address is part of the key, so that an edited entry cannot send the tokens somewhere else.
    const id = digestOf([project, name, entry.url ?? entry.command]).slice(0, 16);
    // Below the server's own key, they go when it is removed.
    this.#key = project ? `mcp.tokens.${id}` : `tools.mcp_servers.${name}.tokens.${id}`;
  }

  get canSignIn(): boolean {
    const { url, preset, oauth, headers = {} } = this.#server.entry;
    if (Object.keys(headers).some((name) => /^authorization$/i.test(name))) return false;
    return preset ? oauth?.client_id !== undefined : url !== undefined;
  }

  get isSignedIn(): boolean {
    return this.#store.settings.hasSecret(this.#key);
  }

  async token(): Promise<string | undefined> {
    const known = (this.#tokens ??= await this.#load());
    if (!known || this.#isUsable(known)) return known?.access;
    this.#renewing ??= this.#renew().finally(() => (this.#renewing = undefined));
    return (await this.#renewing)?.access;
  }

  rejected(token: string): void {
    if (token === this.#tokens?.access) this.#rejected = token;
  }

  /** Only ever on the user's word. `show` leads them to the page. */
  async signIn(show: (step: SignInStep) => void | Promise<void>): Promise<void> {
    const { name, entry } = this.#server;
    if (!this.canSignIn) throw new Error(`${name} has no sign-in. It takes its token from its entry.`);
    this.cancelSignIn();
    const mine = (this.#signingIn = new AbortController());
    const signal = AbortSignal.any([mine.signal, AbortSignal.timeout(SIGN_IN_MS)]);
    try {
      const expand = await expanderFor(this.#server, this.#store.settings, this.#log);
      const { client_id: id, client_secret: secret } = entry.oauth ?? {};
      const { signIn } = await import('./sign-in.ts');
      const tokens = await signIn({
        serverUrl: entry.url === undefined ? undefined : new URL(expand(entry.url)),
        options: { ...entry.oauth, client_id: id && expand(id), client_secret: secret && expand(secret) },
        challenge: this.challenge ?? {},
        granted: this.#tokens?.scope,
        signal,
        show: async (step) => {
          this.step = step;
          this.#onChange();
          await show(step);
        },
      });
      await this.#exclusively(() => this.#save(tokens));
    } catch (error) {
      if (signal.aborted && !mine.signal.aborted) throw new Error('The sign-in was not finished in time.');
      throw error;
    } finally {
      if (this.#signingIn === mine) this.step = undefined;
      this.#onChange();
    }
  }

  cancelSignIn(): void {
    this.#signingIn?.abort(new DOMException('The sign-in was cancelled.', 'AbortError'));
  }

  signOut(): Promise<void> {
    return this.#exclusively(() => this.#save(undefined)).finally(this.#onChange);
  }

  /** A refresh that has been sent must be saved, since it has spent the old token. */
  async settle(): Promise<void> {
    this.cancelSignIn();
    await this.#renewing?.catch(() => {});
    this.#tokens = undefined;
  }

  #isUsable(tokens: Tokens): boolean {
    return isFresh(tokens) && tokens.access !== this.#rejected;
  }

  /** The window and the command line share the tokens, and a refresh token may work only once. */
  #exclusively<Value>(task: () => Promise<Value>): Promise<Value> {
    return withFileLock(join(this.#store.home, `sign-in-${this.#key.slice(-16)}`), task);
  }

  #renew(): Promise<Tokens | undefined> {
    return this.#exclusively(async () => {
      const saved = (this.#tokens = await this.#load());
      if (!saved?.refresh || this.#isUsable(saved)) return saved;
      const { refresh } = await import('./oauth.ts');
      const renewed = await refresh(saved);
      this.#log.add(renewed ? 'The token was refreshed.' : 'The sign-in has expired.');
      await this.#save(renewed);
      return renewed;
    });
  }

  async #load(): Promise<Tokens | undefined> {
    const saved = await this.#store.settings.secret(this.#key);
    return this.#concealed(saved ? JSON.parse(saved) : undefined);
  }

  async #save(tokens: Tokens | undefined): Promise<void> {
    [this.#tokens, this.#rejected] = [this.#concealed(tokens), undefined];
    await this.#store.settings.keepSecret(this.#key, tokens && JSON.stringify(tokens));
  }

  #concealed(tokens: Tokens | undefined): Tokens | undefined {
    for (const secret of [tokens?.access, tokens?.refresh]) if (secret) this.#log.conceal(secret);
    return tokens;
  }
}
