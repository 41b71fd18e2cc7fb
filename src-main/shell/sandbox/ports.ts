// The TCP sockets of a Linux network namespace, as /proc shows them.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';

const LISTENING = '0A';
/** Any address, or a loopback one, in the kernel's byte order. */
const REACHABLE_LOCALLY = /^(0+|0100007F|0{24}01000000|0{16}FFFF00000100007F)$/;

interface SocketRow {
  address: string;
  port: number;
  state: string;
  inode: string;
}

async function socketsOf(pid: number): Promise<SocketRow[]> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/${pid}/net/${name}`, 'latin1').catch(() => '')),
  );
  const rows = tables.join('').matchAll(/^ *\d+: (\w+):(\w+) \S+ (\w+)(?: +\S+){5} +(\d+)/gm);
  return Array.from(rows, ([, address = '', port = '', state = '', inode = '']) => ({
    address,
    port: parseInt(port, 16),
    state,
    inode,
  }));
}

/** The ports that a namespace listens on. Listing them takes the kernel milliseconds, and counting them none. */
export class Listeners {
  readonly #pid: number;
  #last: { counts: string; at: number; ports: Promise<Set<number>> } | undefined;

  constructor(pid: number) {
    this.#pid = pid;
  }

  /** Lists again if the number of sockets has changed, or the list is older than `maxAgeMs`. */
  ports(maxAgeMs: number): Promise<Set<number>> {
    const counts = ['sockstat', 'sockstat6']
      .map((name) => /^TCP6?: inuse (\d+)/m.exec(this.#read(name))?.[1])
      .join();
    if (this.#last?.counts !== counts || performance.now() - this.#last.at > maxAgeMs) {
      const ports = socketsOf(this.#pid).then(
        (rows) =>
          new Set(
            rows
              .filter(({ state, address }) => state === LISTENING && REACHABLE_LOCALLY.test(address))
              .map(({ port }) => port),
          ),
      );
      this.#last = { counts, at: performance.now(), ports };
    }
    return this.#last.ports;
  }

  #read(name: string): string {
    try {
      return readFileSync(`/proc/${this.#pid}/net/${name}`, 'latin1');
    } catch {
      return '';
    }
  }
}

/** A test of whether a process holds the connection that comes from `port`, in the namespace of `pid`. */
export async function holderTest(pid: number, port: number): Promise<(candidate: number) => boolean> {
  const names = (await socketsOf(pid))
    .filter((row) => row.port === port)
    .map(({ inode }) => `socket:[${inode}]`);
  const target = (link: string): string => {
    try {
      return readlinkSync(link);
    } catch {
      return '';
    }
  };
  return (candidate) => {
    try {
      return readdirSync(`/proc/${candidate}/fd`).some((fd) =>
        names.includes(target(`/proc/${candidate}/fd/${fd}`)),
      );
    } catch {
      return false;
    }
  };
}
