// Decides where one tab may connect. Pages ask for things at any time, but only a running call can ask the user.
import type { Driver, Opening } from '#main/gate/browser.ts';
import { UntrustedError } from '#main/gate/fence.ts';
import { effectOf } from '#main/gate/hosts.ts';
import { destinationOf, findRoute, type Destination } from '#main/net/route.ts';

/** `page` is a navigation of the tab itself. */
export type RequestKind = 'page' | 'frame' | 'resource';

const MAX_QUESTIONS = 8;

const keyOf = ({ host, port }: Destination): string => `${host} ${port}`;

const refusal = (reason: string): UntrustedError =>
  new UntrustedError('The page led to an address that is not allowed.', 'the browser', reason, 'refused');

export class Traffic {
  /** The tab has shown a page of this machine or a private network, which the model may have written. */
  hasBeenLocal = false;
  #isScripted = false;
  /** An open redirect would carry a made-up URL's cargo on from a host that a rule allows. */
  #opensInvented = false;
  #rulingOn: Driver['rulingOn'] | undefined;
  #call: { driver: Driver; asked: Map<string, Promise<unknown>> } | undefined;
  readonly #passed = new Set<string>();
  /** Those that were allowed as being private. */
  readonly #private = new Set<string>();
  readonly #declined = new Map<string, unknown>();

  /** The model can choose what the page requests, so each further host counts as a made-up URL. */
  get isSteered(): boolean {
    return this.hasBeenLocal || this.#isScripted;
  }

  isPrivate(url: URL): boolean {
    return this.#private.has(keyOf(destinationOf(url)));
  }

  /** Whether opening this URL here leaves no earlier page with a way to it, or to what is given to it. */
  suits(url: URL, local: boolean): boolean {
    if (local !== this.hasBeenLocal) return false;
    return local || !this.#isScripted || this.#passed.has(keyOf(destinationOf(url)));
  }

  /** For a URL that `browser_open` was allowed. That tool's rules then hold for all that the tab requests. */
  open({ url, invented }: Opening, local: boolean, { rulingOn }: Driver): void {
    this.#rulingOn = rulingOn;
    this.#declined.clear();
    this.#opensInvented = invented;
    if (invented && !this.isSteered) this.#keepOnly(url);
    this.#pass({ ...destinationOf(url), local });
    this.hasBeenLocal ||= local;
  }

  /** Call before the model's script runs in the page. */
  script(page: URL): void {
    if (!this.isSteered) this.#keepOnly(page);
    this.#isScripted = true;
  }

  attach(driver: Driver): void {
    this.#call = { driver, asked: new Map() };
  }

  /** Settles once the user has answered what the call has asked. */
  async detach(): Promise<void> {
    const asked = [...(this.#call?.asked.values() ?? [])];
    this.#call = undefined;
    this.#opensInvented = false;
    await Promise.allSettled(asked);
  }

  /** For the proxy, which sees the real address, and the connections that are no request. */
  mayConnect(destination: Destination): boolean {
    const key = keyOf(destination);
    return this.#passed.has(key) && (!destination.local || this.#private.has(key));
  }

  /** Throws to refuse. */
  async admit(url: URL, kind: RequestKind): Promise<void> {
    const destination = destinationOf(url);
    if (this.#passed.has(keyOf(destination))) this.#rule(url, destination, kind);
    else {
      let { local } = destination;
      const permit = (found: Destination): Promise<void> => {
        local = found.local;
        return this.#permit(url, found, kind);
      };
      await findRoute(url, permit, { resolvesItself: true });
      this.#pass({ ...destination, local });
    }
    if (kind !== 'page' || !this.isPrivate(url)) return;
    if (!this.isSteered) this.#keepOnly(url);
    this.hasBeenLocal = true;
  }

  /** Read at each request, so that a new deny rule, or turning the tool Off, stops a page that is open. */
  #rule(url: URL, destination: Destination, kind: RequestKind): ReturnType<Driver['rulingOn']> {
    const invented = this.isSteered || (this.#opensInvented && kind === 'page');
    const ruling = this.#rulingOn?.(effectOf(url, destination, invented));
    if (!ruling || ruling.verdict === 'deny') throw refusal(ruling?.reason ?? 'No page is open.');
    return ruling;
  }

  async #permit(url: URL, destination: Destination, kind: RequestKind): Promise<void> {
    const { verdict, concerns, reason } = this.#rule(url, destination, kind);
    if (destination.local && kind === 'resource' && !this.hasBeenLocal)
      throw refusal('A public page may not reach this machine or a private network.');
    // A page's parts come with the page, whatever the level. Leaving it for another host is a step of its own.
    if (verdict === 'allow' || (concerns.length === 0 && (kind !== 'page' || !this.#call))) return;

    const key = keyOf(destination);
    if (kind !== 'page' && this.#declined.has(key)) throw this.#declined.get(key);
    const call = this.#call;
    if (!call || (kind !== 'page' && !call.asked.has(key) && call.asked.size >= MAX_QUESTIONS))
      throw refusal(`${reason}. It could not be asked about just then; loading the page again asks.`);
    const answer =
      call.asked.get(key) ?? call.driver.reach(url, { resolvesItself: true, steered: this.isSteered });
    call.asked.set(key, answer);
    await answer.catch((error: unknown) => {
      this.#declined.set(key, error);
      throw error;
    });
  }

  #pass(destination: Destination): void {
    this.#passed.add(keyOf(destination));
    if (destination.local) this.#private.add(keyOf(destination));
  }

  /** What passed while the page alone chose its requests must pass again. */
  #keepOnly(page: URL): void {
    this.#passed.clear();
    this.#passed.add(keyOf(destinationOf(page)));
  }
}
