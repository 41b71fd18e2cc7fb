import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { createProxy, type Destination } from '#main/net/proxy.ts';
import { splice } from '#main/net/splice.ts';
import { spawnProcess, type ChildProcess } from '../process.ts';
import { treeOf } from '../tree.ts';
import { holderTest, Listeners } from './ports.ts';
import type { RelayRequest } from './relay.worker.ts';
import relayPath from './relay.worker.ts?modulePath';
import type { Confinement } from './sandbox.ts';

const POLL_MS = 200;
/** How long a list of ports is believed while the number of sockets stays the same. */
const TRUSTED_AT_START_MS = 1000;
const TRUSTED_WHILE_RUNNING_MS = 5000;
const MAX_PORTS = 256;

export interface Member {
  pid: number;
  mayConnect: Confinement['mayConnect'];
}

/** Ports on this machine that lead into some workspace's sandbox. No sandbox is given a way to these. */
const forwardedAnywhere = new Set<number>();

/**
 * The network that a workspace's commands share: loopback, and nothing else. Three things cross its edge.
 * A proxy leads out, to hosts that the gate allows. Each port that this machine listens on has a stand-in
 * inside, which also asks the gate. And each port that a command listens on is opened on this machine.
 */
export class Network {
  readonly pid: number;
  proxyPort = 0;
  isClosed = false;
  readonly #relay: ChildProcess;
  readonly #members = new Set<Member>();
  readonly #replies = new Map<number, (server: Server | undefined) => void>();
  readonly #outside = new Listeners(process.pid);
  readonly #inside: Listeners;
  readonly #standIns = new Map<number, Server | undefined>();
  readonly #forwards = new Map<number, Server>();
  readonly #connections = new Set<Socket>();
  #proxy: Server | undefined;
  #nextId = 0;
  #poll: NodeJS.Timeout | undefined;
  #updating: Promise<void> = Promise.resolve();

  static async open(bwrap: string): Promise<Network> {
    const namespace = ['--unshare-user', '--unshare-net', '--die-with-parent', '--dev-bind', '/', '/'];
    const relay = spawnProcess(bwrap, [...namespace, process.execPath, relayPath], {
      cwd: '/',
      env: { ELECTRON_RUN_AS_NODE: '1' },
      ownSession: true,
      extra: ['ipc'],
    });
    let complaint = '';
    relay.stderr?.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
    const failure = once(relay, 'close').then(() =>
      Promise.reject(new Error(complaint.trim() || 'bubblewrap ended at once')),
    );
    const [{ pid }] = (await Promise.race([once(relay, 'message'), failure])) as [{ pid: number }];
    const network = new Network(relay, pid);
    await network.#openProxy();
    return network;
  }

  private constructor(relay: ChildProcess, pid: number) {
    this.#relay = relay;
    this.pid = pid;
    this.#inside = new Listeners(pid);
    relay.on('message', ({ id }: { id: number }, server) =>
      this.#replies.get(id)?.(server as Server | undefined),
    );
    relay.on('error', () => this.close()).once('exit', () => this.close());
  }

  get isIdle(): boolean {
    return this.#members.size === 0;
  }

  /** Brings the stand-ins up to date. A command starts only after this. */
  refresh(): Promise<void> {
    // With as many sockets as before, the list is all but sure to hold, and is checked while the command starts.
    const ready = this.#update(() => this.#mirror(Infinity));
    void ready.then(() => this.#update(() => this.#mirror(TRUSTED_AT_START_MS)));
    return ready;
  }

  /** Returns the function to call when the command has ended. */
  join(member: Member): () => void {
    this.#members.add(member);
    this.#poll ??= setInterval(() => {
      void this.#update(() => this.#forward()).then(() =>
        this.#update(() => this.#mirror(TRUSTED_WHILE_RUNNING_MS)),
      );
    }, POLL_MS);
    return () => {
      this.#members.delete(member);
      if (this.#members.size > 0) return;
      clearInterval(this.#poll);
      this.#poll = undefined;
      for (const socket of this.#connections) socket.destroy();
      for (const port of this.#forwards.keys()) this.#closeForward(port);
    };
  }

  close(): void {
    this.isClosed = true;
    clearInterval(this.#poll);
    for (const reply of this.#replies.values()) reply(undefined);
    for (const server of [this.#proxy, ...this.#standIns.values()]) server?.close();
    for (const port of this.#forwards.keys()) this.#closeForward(port);
    for (const socket of this.#connections) socket.destroy();
    this.#relay.kill();
  }

  #update(step: () => Promise<void>): Promise<void> {
    return (this.#updating = this.#updating.then(() => (this.isClosed ? undefined : step())).catch(() => {}));
  }

  #send(request: RelayRequest, socket?: Socket): void {
    this.#relay.send(request, socket);
  }

  async #listenInside(port: number, accept: (socket: Socket) => void): Promise<Server | undefined> {
    const id = this.#nextId++;
    const server = await new Promise<Server | undefined>((resolve) => {
      this.#replies.set(id, resolve);
      this.#send({ type: 'listen', id, port });
    });
    this.#replies.delete(id);
    return server?.on('connection', (socket) => {
      this.#connections.add(socket);
      socket.allowHalfOpen = true;
      accept(socket.on('error', () => {}).once('close', () => this.#connections.delete(socket)));
    });
  }

  async #openProxy(): Promise<void> {
    const proxy = createProxy((destination, client) => this.#permits(destination, client));
    this.#proxy = await this.#listenInside(0, proxy);
    if (!this.#proxy) throw new Error('the sandbox’s network could not be set up');
    this.proxyPort = (this.#proxy.address() as AddressInfo).port;
  }

  /** Puts the question to the command that made the connection, and to no other. */
  async #permits(destination: Destination, client: Socket): Promise<boolean> {
    const members = [...this.#members];
    const holds = members.length > 1 ? await holderTest(this.pid, client.remotePort ?? 0) : undefined;
    for (const member of members) {
      if (!holds || (await treeOf(member.pid)).some(holds)) return member.mayConnect(destination);
    }
    return false;
  }

  async #mirror(maxAgeMs: number): Promise<void> {
    const listening = [...(await this.#outside.ports(maxAgeMs))];
    const wanted = listening.filter((port) => !forwardedAnywhere.has(port)).slice(0, MAX_PORTS);
    for (const [port, server] of this.#standIns) {
      if (wanted.includes(port)) continue;
      server?.close();
      this.#standIns.delete(port);
    }
    const reach = async (port: number, client: Socket): Promise<void> => {
      if (!(await this.#permits({ host: 'localhost', port, local: true }, client))) client.resetAndDestroy();
      else splice(client, connect({ host: 'localhost', port, allowHalfOpen: true }));
    };
    const missing = wanted.filter((port) => !this.#standIns.has(port));
    await Promise.all(
      missing.map(async (port) => {
        this.#standIns.set(
          port,
          await this.#listenInside(port, (client) => void reach(port, client).catch(() => client.destroy())),
        );
      }),
    );
  }

  async #forward(): Promise<void> {
    const listening = [...(await this.#inside.ports(TRUSTED_WHILE_RUNNING_MS))];
    const wanted = listening
      .filter((port) => port !== this.proxyPort && !this.#standIns.has(port))
      .slice(0, MAX_PORTS);
    for (const port of this.#forwards.keys()) if (!wanted.includes(port)) this.#closeForward(port);
    for (const port of this.isIdle ? [] : wanted.filter((each) => !forwardedAnywhere.has(each))) {
      const server = createServer({ pauseOnConnect: true }, (socket) =>
        this.#send({ type: 'forward', port }, socket),
      );
      this.#forwards.set(port, server.on('error', () => this.#closeForward(port)).listen(port, '127.0.0.1'));
      forwardedAnywhere.add(port);
    }
  }

  #closeForward(port: number): void {
    this.#forwards.get(port)?.close();
    if (this.#forwards.delete(port)) forwardedAnywhere.delete(port);
  }
}
