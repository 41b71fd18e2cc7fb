import { useEffect, useState } from 'react';
import type { BackgroundCommand, CommandLog } from '#preload/shell.ts';
import { messageOf, request } from '#renderer/state/bridge.ts';

const LOOK_EVERY_MS = 250;

/** Asks rather than listens, so that a command's output costs the page nothing while it is not shown. */
export function useLog({ id, status }: BackgroundCommand): { log?: CommandLog; error?: string } {
  const [state, setState] = useState<{ log?: CommandLog; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    async function follow(): Promise<void> {
      let known: number | undefined;
      while (true) {
        const log = await request('shell.log', { id, known });
        if (!wanted) return;
        if (log) setState({ log });
        if (status !== 'running') return;
        known = log?.bytes ?? known;
        await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
      }
    }
    follow().catch((error: unknown) => wanted && setState({ error: messageOf(error) }));
    return () => {
      wanted = false;
    };
  }, [id, status]);
  return state;
}
