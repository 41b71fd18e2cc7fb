// Every MCP server, from the settings and from open projects. Nothing starts until a front end asks.
import { digestOf } from '#main/common/digest.ts';
import { Emitter } from '#main/common/emitter.ts';
import { UsageError } from '#main/common/errors.ts';
import type { Gate } from '#main/gate/gate.ts';
import type { Store } from '#main/store/store.ts';
import type { McpServerView, McpView } from '#preload/mcp.ts';
import { Connection } from './connection.ts';
import { detailsOf, targetOf, type Configured } from './entry.ts';
import { ProjectFile } from './project-file.ts';

interface Slot {
  connection: Connection;
  digest: string;
  /** Why it may not start. */
  held: 'disabled' | 'unaccepted' | undefined;
  /** Once only, so that a server which the user disconnected stays so. */
  started: boolean;
}

interface Open {
  file: ProjectFile;
  /** Which of its servers to start, now and when they appear. */
  wants: (name: string) => boolean;
}

const keyOf = ({ name, workspace = '' }: Pick<Configured, 'name' | 'workspace'>): string =>
  `${name} ${workspace}`;

export class McpHub {
  readonly changed = new Emitter();
  readonly #store: Store;
  readonly #gate: Gate;
  readonly #open = new Map<string, Open>();
  readonly #slots = new Map<string, Slot>();
  readonly #stopping = new Map<string, Promise<unknown>>();
  #isAnnouncing = false;
  #isClosed = false;

  constructor(store: Store, gate: Gate) {
    this.#store = store;
    this.#gate = gate;
    store.settings.changed.on(() => this.#sync());
  }

  /** Connects a workspace's servers in the background. The registry knows which are still to come. */
  start(workspace: string, wants: Open['wants'] = () => true): void {
    this.#enter(workspace).wants = wants;
    this.#sync();
  }

  /** As `start`, and follows the workspace's .mcp.json. */
  follow(workspace: string): void {
    this.start(workspace);
    this.#open.get(workspace)?.file.watch(() => {
      this.#sync();
      this.#announce();
    });
  }

  /** Ends the servers that belong only to workspaces for which `isInUse` is false. */
  release(isInUse: (workspace: string) => boolean): void {
    for (const [workspace, { file }] of this.#open) {
      if (isInUse(workspace)) continue;
      this.#open.delete(workspace);
      void file.close();
    }
    this.#sync();
  }

  /** Also takes in what another process has accepted meanwhile. */
  view(workspace: string): McpView {
    const { file } = this.#enter(workspace);
    const own = this.#store.settings.read().values.tools.mcp_servers;
    const overridden = [...file.servers.keys()]
      .filter((name) => Object.hasOwn(own, name))
      .map((name) => `.mcp.json: ${name} is not used, because the settings have a server of that name.`);
    return {
      servers: this.#slotsIn(workspace).map((slot) => this.#viewOf(slot)),
      problems: [...file.problems, ...overridden],
    };
  }

  /** The server as it is configured, whether or not it may start. */
  find(workspace: string, name: string): Connection {
    return this.#slot(workspace, name).connection;
  }

  /** Throws unless the server may be started. */
  startable(workspace: string, name: string): Connection {
    const slot = this.#slot(workspace, name);
    if (slot.held === 'disabled') throw new UsageError(`${name} is disabled.`);
    if (slot.held)
      throw new UsageError(
        `${name} comes from .mcp.json and has not been accepted. Run \`sluice mcp accept ${name}\`.`,
      );
    slot.started = true;
    return slot.connection;
  }

  /** `digest` is that of the entry which the user saw. */
  accept(workspace: string, name: string, digest: string): void {
    this.#enter(workspace).file.read();
    const slot = this.#slot(workspace, name);
    if (slot.digest !== digest) throw new Error(`${name} has changed again. Look at it once more.`);
    this.#store.mcp.accept(workspace, name, digest);
    this.#sync();
  }

  /** Takes a server out of the settings with its secrets, or withdraws the acceptance of a project's. */
  async remove(workspace: string, name: string): Promise<void> {
    const connection = this.find(workspace, name);
    const { project } = connection.server;
    if (project) this.#store.mcp.forget(project, name);
    else await this.#store.settings.change({ [`tools.mcp_servers.${name}`]: null });
    this.#sync();
    await connection.stop();
    if (connection.account.isSignedIn) await connection.account.signOut();
    this.#store.mcp.forget(project, name);
    this.changed.emit();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const key of this.#slots.keys()) this.#drop(key);
    await Promise.all([...this.#stopping.values(), ...this.#open.values().map(({ file }) => file.close())]);
  }

  #enter(workspace: string): Open {
    const open = this.#open.get(workspace) ?? { file: new ProjectFile(workspace), wants: () => false };
    this.#open.set(workspace, open);
    return open;
  }

  #slotsIn(workspace: string): Slot[] {
    this.#enter(workspace);
    this.#sync();
    return this.#configuredIn(workspace).flatMap((server) => this.#slots.get(keyOf(server)) ?? []);
  }

  #slot(workspace: string, name: string): Slot {
    const slot = this.#slotsIn(workspace).find(({ connection }) => connection.server.name === name);
    if (!slot) throw new UsageError(`There is no MCP server called ${name}.`);
    return slot;
  }

  #configuredIn(workspace: string): Configured[] {
    const { values, unusable } = this.#store.settings.read();
    const own = values.tools.mcp_servers;
    const fromSettings = Object.entries(own).map(([name, entry]): Configured => {
      const isLocal = JSON.stringify(entry).includes('${workspaceFolder');
      return { name, entry, project: '', workspace: isLocal ? workspace : undefined };
    });
    const fromProject = [...(this.#open.get(workspace)?.file.servers ?? [])]
      .filter(([name]) => !Object.hasOwn(own, name))
      .map(([name, entry]): Configured => ({ name, entry, project: workspace, workspace }));
    return unusable ? [] : [...fromSettings, ...fromProject];
  }

  /** Makes the connections match what is configured, leaving alone those whose entry is the same. */
  #sync(): void {
    if (this.#isClosed) return;
    const stale = new Set(this.#slots.keys());
    const wanted: Slot[] = [];
    for (const [workspace, { wants }] of this.#open) {
      for (const server of this.#configuredIn(workspace)) {
        stale.delete(keyOf(server));
        const slot = this.#place(server);
        if (wants(server.name)) wanted.push(slot);
      }
    }
    for (const key of stale) this.#drop(key);
    for (const slot of wanted) {
      if (slot.held || slot.started) continue;
      slot.started = true;
      void slot.connection.start();
    }
  }

  #place(server: Configured): Slot {
    const { name, entry, project } = server;
    const [key, digest] = [keyOf(server), digestOf([project, entry])];
    const isAccepted = !project || this.#store.mcp.accepted(project, name) === digest;
    const held = entry.enabled === false ? 'disabled' : isAccepted ? undefined : 'unaccepted';
    const present = this.#slots.get(key);
    if (present?.digest === digest && present.held === held) return present;
    this.#drop(key);
    const parts = { store: this.#store, gate: this.#gate, onChange: () => this.#announce() };
    const slot: Slot = {
      connection: new Connection(server, parts, this.#stopping.get(key)),
      digest,
      held,
      started: false,
    };
    this.#slots.set(key, slot);
    this.#announce();
    return slot;
  }

  #drop(key: string): void {
    const slot = this.#slots.get(key);
    this.#slots.delete(key);
    if (slot) this.#stopping.set(key, slot.connection.stop());
  }

  /** Later, so that a listener never finds the hub halfway through a change. */
  #announce(): void {
    if (this.#isAnnouncing) return;
    this.#isAnnouncing = true;
    setImmediate(() => {
      this.#isAnnouncing = false;
      if (!this.#isClosed) this.changed.emit();
    });
  }

  #viewOf({ connection, digest, held }: Slot): McpServerView {
    const { server, account } = connection;
    const { name, entry, project } = server;
    return {
      name,
      origin: project ? 'project' : 'settings',
      // A project's file may hold secrets as they are, and is not edited here.
      entry: project ? {} : entry,
      target: targetOf(entry),
      remote: entry.url !== undefined,
      details: detailsOf(entry),
      digest,
      changed: held === 'unaccepted' && this.#store.mcp.accepted(project, name) !== undefined,
      status: held ?? connection.status,
      problem: connection.problem,
      tools: connection.tools,
      canSignIn: account.canSignIn,
      signedIn: account.isSignedIn,
      signingIn: account.step,
    };
  }
}
