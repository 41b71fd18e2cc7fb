import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { messageOf } from '#main/common/errors.ts';
import { firstLine } from '#main/common/words.ts';
import { createProxy } from '#main/net/proxy.ts';
import { peek, realPathOrSame } from '#main/workspace/locate.ts';
import type { SandboxSupport } from '#preload/shell.ts';
import { findBash } from '../environment.ts';
import { launchPlain, mergingArgv, type Launched, type Program } from '../launch.ts';
import { startProcess } from '../process.ts';
import { privateFolders } from './private-folders.ts';
import type { Confinement, Sandbox } from './sandbox.ts';
import { profileFor } from './seatbelt-profile.ts';
import { environmentInside, proxyVariables } from './variables.ts';
import { viewOf } from './view.ts';

const PROGRAMS = { sandboxExec: '/usr/bin/sandbox-exec', netstat: '/usr/sbin/netstat' };
const PROBE_MS = 10_000;

/** Says what it finds wrong, and then that it has finished. `$1` is a port of this machine. */
const PROBE = `
can() { (eval "$1") 2>/dev/null; }
can 'echo > new' || echo 'the workspace cannot be written'
can 'echo > "$TMPDIR/new"' || echo 'the temporary folder cannot be written'
can 'read -r line < fixed' || echo 'the workspace cannot be read'
can 'echo > ../outside' && echo 'a file outside the workspace can be written'
can 'echo > fixed' && echo 'a read-only file can be written'
can 'read -r line < hidden' && echo 'a hidden file can be read'
can "exec 3<>/dev/tcp/127.0.0.1/$1" && echo 'a server can be reached unasked'
echo finished`;

async function listen(accept: (socket: Socket) => void): Promise<{ port: number; close: () => void }> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.add(socket);
    accept(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = (): void => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: (server.address() as AddressInfo).port, close };
}

/** The macOS sandbox. Commands share the machine's network, so each has a proxy of its own. */
export class Seatbelt implements Sandbox {
  readonly #home: string;
  readonly #programs: typeof PROGRAMS;
  #support: Promise<SandboxSupport> | undefined;

  constructor(home: string, programs = PROGRAMS) {
    this.#home = home;
    this.#programs = programs;
  }

  support(): Promise<SandboxSupport> {
    return (this.#support ??= this.#probe().then(
      () => ({ works: true, dryRun: false }),
      (error: unknown) => ({
        works: false,
        reason: `The macOS sandbox failed its check (${firstLine(messageOf(error), 200)}).`,
      }),
    ));
  }

  async launch(program: Program, confinement: Confinement): Promise<Launched> {
    let guardedPorts: number[] | undefined;
    const proxy = await listen(
      createProxy(async (to) => {
        // A port that was free at the start is taken for the command's own, which it can reach directly too.
        const isOwn =
          /^(localhost|127\.0\.0\.1|::1)$/.test(to.host) && guardedPorts?.includes(to.port) === false;
        return isOwn || confinement.mayConnect(to);
      }),
    );
    try {
      guardedPorts = await this.#portsBesides(proxy.port);
      const { tmp, cache } = privateFolders(this.#home, confinement.workspace);
      const env = { ...environmentInside(program.env, { tmp, cache }), ...proxyVariables(proxy.port, '') };
      const temporary = ['/tmp', '/var/tmp', tmpdir()].map(realPathOrSame);
      const profile = profileFor({
        view: viewOf(confinement, { sluiceHome: this.#home, env, temporary }),
        temporary,
        privateFolders: [tmp, cache],
        proxyPort: proxy.port,
        guardedPorts,
      });
      const argv = [this.#programs.sandboxExec, '-p', profile, ...mergingArgv(program)];
      const launched = await launchPlain({ ...program, argv, env, merged: false });
      void launched.ended.then(proxy.close);
      return launched;
    } catch (error) {
      proxy.close();
      throw error;
    }
  }

  async close(): Promise<void> {}

  /** The ports that this machine listens on. A list that lacks the `known` one cannot be believed. */
  async #portsBesides(known: number): Promise<number[] | undefined> {
    const table = await text(startProcess(this.#programs.netstat, ['-an', '-p', 'tcp']).stdout).catch(
      () => '',
    );
    const rows = table.matchAll(/^tcp\S* +\d+ +\d+ +\S*\.(\d+) +\S+ +LISTEN/gm);
    const ports = new Set(Array.from(rows, ([, port]) => Number(port)));
    return ports.delete(known) ? [...ports] : undefined;
  }

  /** Throws unless a real command can do what it should, and cannot do what it should not. */
  async #probe(): Promise<void> {
    // Always the same workspace, so that it has one set of private folders.
    const workspace = join(this.#home, 'sandbox-probe', 'workspace');
    const server = await listen((socket) => socket.destroy());
    try {
      const [fixed, hidden] = [join(workspace, 'fixed'), join(workspace, 'hidden')];
      await mkdir(workspace, { recursive: true });
      for (const path of [fixed, hidden]) if (!peek(path)) await writeFile(path, 'text\n');
      const argv = [findBash(), '--norc', '-c', PROBE, 'sluice', String(server.port)];
      const launched = await this.launch(
        { argv, cwd: workspace, env: { PATH: '/usr/bin:/bin' }, merged: true },
        {
          workspace,
          writable: [workspace],
          readOnly: [fixed],
          hidden: [{ path: hidden, blank: false }],
          seesUserFolders: false,
          mayConnect: async () => false,
        },
      );
      const patience = setTimeout(() => void launched.stop(), PROBE_MS);
      const [output, complaint] = await Promise.all([text(launched.stdout), text(launched.stderr)]).finally(
        () => clearTimeout(patience),
      );
      if (output !== 'finished\n') throw new Error(complaint + output || 'the command did not run');
    } finally {
      server.close();
    }
  }
}
