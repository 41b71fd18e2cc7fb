// A tab's own session, in memory. Each request is put to its Traffic, and each connection goes through its proxy.
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { session as sessions, type Session } from 'electron';
import { messageOf } from '#main/common/errors.ts';
import { newId } from '#main/common/ids.ts';
import { explain } from '#main/net/download.ts';
import { createProxy, NotAllowed } from '#main/net/proxy.ts';
import { destinationOf } from '#main/net/route.ts';
import type { Journal } from './journal.ts';
import { Traffic, type RequestKind } from './traffic.ts';

const KINDS: Record<string, RequestKind | undefined> = { mainFrame: 'page', subFrame: 'frame' };
/** These never leave the page. */
const INLINE = /^(data|blob|about):/;

export const isWeb = (url: string): boolean => /^https?:/.test(url);

function describeOutage(error: unknown, url: URL): string {
  if (error instanceof NotAllowed)
    return `${url.host} has come to mean a private address, which is not allowed.`;
  return messageOf(explain(error, url));
}

export class Network {
  readonly session: Session = sessions.fromPartition(`browser-${newId()}`);
  readonly traffic = new Traffic();
  readonly ready: Promise<void>;
  /** Called before a navigation of the tab is cancelled. */
  onTurnedBack: (error: unknown) => void = () => {};
  readonly #journal: Journal;
  readonly #server = createServer();
  readonly #clients = new Set<Socket>();
  /** When each request that is under way began. */
  readonly #underWay = new Map<number, number>();
  /** Why the proxy could not reach a host, which Chromium cannot know. */
  readonly #outages = new Map<string, string>();
  #busyAt = 0;

  constructor(journal: Journal) {
    this.#journal = journal;
    this.#denyDevices();
    this.#watchRequests();
    this.ready = this.#startProxy();
  }

  /** For how long no request that began after `since` has been under way. */
  quietMs(since: number): number {
    if (this.#underWay.values().some((began) => began >= since)) return 0;
    return performance.now() - this.#busyAt;
  }

  causeOf(url: string, code: string): string {
    const outage =
      /EMPTY_RESPONSE|TUNNEL|CONNECTION/.test(code) && this.#outages.get(URL.parse(url)?.host ?? '');
    return outage || code;
  }

  close(): void {
    this.#server.close();
    for (const client of this.#clients) client.destroy();
    // Electron never frees a session, so it is emptied and left with no way out.
    this.session.webRequest.onBeforeRequest((_details, answer) => answer({ cancel: true }));
    this.session.clearData().catch(() => {});
  }

  async #startProxy(): Promise<void> {
    const serve = createProxy(
      async (destination) => this.traffic.mayConnect(destination),
      (address, error, client) => {
        const url = URL.parse(address);
        if (url && this.traffic.mayConnect({ ...destinationOf(url), local: false }))
          this.#outages.set(url.host, describeOutage(error, url));
        // A page must see a network error, and not take the proxy's answer for its server's.
        client.destroy();
      },
    );
    this.#server.on('connection', (client) => {
      this.#clients.add(client.on('error', () => {}).on('close', () => this.#clients.delete(client)));
      serve(client);
    });
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const { port } = this.#server.address() as AddressInfo;
    // Chromium would otherwise go straight to loopback and link-local addresses.
    await this.session.setProxy({ proxyRules: `127.0.0.1:${port}`, proxyBypassRules: '<-loopback>' });
  }

  #denyDevices(): void {
    const { session } = this;
    // Opening another program's protocol is a permission too.
    session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
    session.setPermissionCheckHandler(() => false);
    session.setSpellCheckerLanguages([]);
    session.on('will-download', (event, item) => {
      this.#journal.block(`the download of ${item.getFilename()}`, 'The browser saves no files.');
      event.preventDefault();
    });
  }

  #watchRequests(): void {
    const { webRequest } = this.session;
    const end = (id: number): void => {
      this.#underWay.delete(id);
      this.#busyAt = performance.now();
    };
    webRequest.onBeforeRequest(({ id, url, resourceType }, answer) => {
      const kind = KINDS[resourceType] ?? 'resource';
      this.#underWay.set(id, performance.now());
      this.#admit(url, kind).then(
        () => {
          if (resourceType === 'webSocket') end(id);
          answer({});
        },
        (error: unknown) => {
          end(id);
          this.#journal.block(url, error);
          if (kind === 'page') this.onTurnedBack(error);
          answer({ cancel: true });
        },
      );
    });
    // An event stream never ends.
    webRequest.onResponseStarted(({ id, responseHeaders = {} }) => {
      if (
        Object.values(responseHeaders)
          .flat()
          .some((value) => value.startsWith('text/event-stream'))
      )
        end(id);
    });
    webRequest.onCompleted(({ id, method, url, statusCode }) => {
      end(id);
      if (statusCode >= 400) this.#journal.add(`HTTP ${statusCode}: ${method} ${url}`);
    });
    webRequest.onErrorOccurred(({ id, method, url, error }) => {
      end(id);
      if (!/ABORTED|BLOCKED_BY_CLIENT|CACHE_MISS/.test(error))
        this.#journal.add(`Failed: ${method} ${url}: ${this.causeOf(url, error)}`);
    });
  }

  async #admit(address: string, kind: RequestKind): Promise<void> {
    if (kind !== 'page' && INLINE.test(address)) return;
    const url = address.replace(/^ws/, 'http');
    if (!isWeb(url)) throw new Error('Only http and https addresses open here.');
    await this.traffic.admit(new URL(url), kind);
  }
}
