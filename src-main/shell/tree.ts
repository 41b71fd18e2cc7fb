// A process with everything that it started.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { startProcess } from './process.ts';

/** How long processes get to tidy up, such as git removing its lock. */
const GRACE_MS = 1500;
const CHECK_EVERY_MS = 25;

interface Running {
  pid: number;
  parent: number;
  /** Its session where the system tells, since a process can leave its group more easily. */
  leader: number;
}

function fromProc(pid: string): Running[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? [] : [{ pid: Number(pid), parent: Number(parent), leader: Number(session) }];
  } catch {
    return [];
  }
}

async function allProcesses(): Promise<Running[]> {
  if (process.platform === 'linux')
    return readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .flatMap(fromProc);
  // One option each: some versions of ps take all that follows an equals sign for the heading.
  const columns = ['pid', 'ppid', 'pgid', 'stat'].flatMap((name) => ['-o', `${name}=`]);
  const table = await text(startProcess('/bin/ps', ['-A', ...columns]).stdout);
  const rows = table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]/gm);
  return Array.from(rows, ([, pid, parent, leader]) => ({
    pid: Number(pid),
    parent: Number(parent),
    leader: Number(leader),
  }));
}

/** The living members of the session that `leader` began, and all their descendants. */
export async function treeOf(leader: number, known: readonly number[] = []): Promise<number[]> {
  const all = await allProcesses();
  const children = Map.groupBy(all, ({ parent }) => parent);
  const tree = new Set(
    all.filter((each) => each.leader === leader || known.includes(each.pid)).map(({ pid }) => pid),
  );
  for (const pid of tree) for (const child of children.get(pid) ?? []) tree.add(child.pid);
  return [...tree];
}

function signalAll(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended already.
    }
  }
}

/** Asks, then insists. `leaderLast` spares a leader whose death would take the rest with it, untidied. */
export async function endTree(leader: number, leaderLast = false): Promise<void> {
  if (process.platform === 'win32') {
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    await startProcess(taskkill, ['/pid', String(leader), '/t', '/f']).ended;
    return;
  }
  let tree = await treeOf(leader);
  signalAll(
    tree.filter((pid) => !(leaderLast && pid === leader)),
    'SIGTERM',
  );
  for (let waited = 0; tree.length > 0 && waited < 2 * GRACE_MS; waited += CHECK_EVERY_MS) {
    if (waited >= GRACE_MS) signalAll(tree, 'SIGKILL');
    await setTimeout(CHECK_EVERY_MS);
    tree = await treeOf(leader, tree);
  }
}
