/** Settles as the promise does, or rejects as soon as the signal aborts. */
export function unlessAborted<Value>(
  promise: Promise<Value>,
  signal: AbortSignal | undefined,
): Promise<Value> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Runs tasks one after another. One whose signal aborts while it waits gives up its place. */
export function inTurns(): <Value>(task: () => Promise<Value>, signal?: AbortSignal) => Promise<Value> {
  let idle: Promise<unknown> = Promise.resolve();
  return (task, signal) => {
    const result = unlessAborted(idle, signal).then(task);
    idle = Promise.allSettled([idle, result]).then(() => {});
    return result;
  };
}
