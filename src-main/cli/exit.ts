// How a command ends: by itself with a status, or early on a signal.

export const EXIT = { done: 0, failed: 1, usage: 2, refused: 3 } as const;

/** As shells report them. */
const SIGNAL_STATUS = { SIGHUP: 129, SIGINT: 130, SIGPIPE: 141, SIGTERM: 143 };
const GRACE_MS = 5000;

const interruption = new AbortController();

/** Aborts, with the exit status as its reason, when the user wants the command to end. */
export const interrupted = interruption.signal;

/** A repeat changes nothing: one Ctrl-C arrives twice, from the terminal and from the launcher. */
export function interrupt(signal: keyof typeof SIGNAL_STATUS): void {
  if (interrupted.aborted) return;
  interruption.abort(SIGNAL_STATUS[signal]);
  setTimeout(() => process.exit(SIGNAL_STATUS[signal]), GRACE_MS).unref();
}

/** From here on a signal aborts `interrupted`, and no longer ends the process at once. */
export function catchSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => interrupt(signal));
}
