import { readFileSync, statfsSync, watch } from 'node:fs';

/** NFS, SMB, CIFS, FUSE, 9p and Ceph, where a change made elsewhere raises no event. */
const REMOTE_FILE_SYSTEMS = new Set([
  0x6969, 0x517b, 0xfe534d42, 0xff534d42, 0x65735546, 0x01021997, 0x00c36400,
]);
const MAX_WATCHES = 20_000;

let spare: number | undefined;

/** Editors and build tools draw on the same allowance, so Sluice takes an eighth of it at most. */
function allowance(): number {
  try {
    return Math.min(MAX_WATCHES, Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')) / 8);
  } catch {
    return 0;
  }
}

/** Only Linux queues an event before the write returns, which is what makes "no event" mean "no change". */
export function canWatch(root: string): boolean {
  return process.platform === 'linux' && !REMOTE_FILE_SYSTEMS.has(statfsSync(root).type);
}

/** Returns the function that ends the watch, or undefined if there is none to be had. */
export function watchFolder(path: string, onEvent: () => void): (() => void) | undefined {
  spare ??= allowance();
  if (spare < 1) return undefined;
  try {
    const watcher = watch(path, { persistent: false }, onEvent).on('error', onEvent);
    spare -= 1;
    return () => {
      spare = (spare ?? 0) + 1;
      watcher.close();
    };
  } catch {
    return undefined;
  }
}
