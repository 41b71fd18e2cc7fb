import { readdirSync, readFileSync } from 'node:fs';

/** Whether a process on this machine has the marker among its arguments. */
export function isRunning(marker: string) {
  return readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').includes(marker);
    } catch {
      return false;
    }
  });
}
