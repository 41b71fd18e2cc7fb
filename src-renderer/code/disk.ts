// News of changes on disk, for whatever shows files.
import { useEffect, useEffectEvent } from 'react';
import type { FilesEvent } from '#preload/files.ts';

/** Without `folders`, anything may have changed. */
type Listener = (folders: string[] | undefined) => void;

const listeners = new Set<Listener>();

export function followDisk({ folders }: FilesEvent): void {
  for (const listener of listeners) listener(folders);
}

export function useDiskChanges(listener: Listener): void {
  const onChange = useEffectEvent(listener);
  useEffect(() => {
    const relay: Listener = (folders) => onChange(folders);
    listeners.add(relay);
    return () => void listeners.delete(relay);
  }, []);
}

/**
 * Runs `work` at once, and for all the calls that come meanwhile once more, after resting for as long as it took.
 * However busy the disk, a slow refresh then takes half a core at most. `work` must not reject.
 */
export function paced(work: () => Promise<void>): () => void {
  let [busy, again] = [false, false];
  async function run(): Promise<void> {
    busy = true;
    do {
      again = false;
      const start = performance.now();
      await work();
      await new Promise((resolve) => setTimeout(resolve, performance.now() - start));
    } while (again);
    busy = false;
  }
  return () => (busy ? void (again = true) : void run());
}
