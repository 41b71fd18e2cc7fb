import { useState } from 'react';
import type { DryRun } from '#preload/shell.ts';
import { messageOf, request } from '#renderer/state/bridge.ts';

export type DryRunState =
  | { status: 'running' }
  | { status: 'done'; result: DryRun }
  | { status: 'failed'; message: string };

/** The dry run of one prompt, which never shows under another. */
export function useDryRun(promptId: string): { state: DryRunState | undefined; start: () => void } {
  const [latest, setLatest] = useState<{ promptId: string; state: DryRunState }>();
  const state = latest?.promptId === promptId ? latest.state : undefined;

  function end(state: DryRunState): void {
    setLatest((now) => (now?.promptId === promptId ? { promptId, state } : now));
  }

  function start(): void {
    if (state?.status === 'running') return;
    setLatest({ promptId, state: { status: 'running' } });
    request('shell.dryRun', { promptId }).then(
      (result) => result && end({ status: 'done', result }),
      (error: unknown) => end({ status: 'failed', message: messageOf(error) }),
    );
  }

  return { state, start };
}
