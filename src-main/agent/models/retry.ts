import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError, toModelError } from './failures.ts';
import type { Prospect } from './failures.ts';
import type { ReplyListener } from './model.ts';
import type { Service } from './service.ts';

/** The wait before each further attempt. */
const BACK_OFF_MS: Record<Prospect, number[]> = { busy: [500, 1500, 4000], absent: [250], final: [] };
const LONGEST_WAIT_MS = 60_000;

export async function withRetries<T>(
  service: Service,
  listener: ReplyListener,
  signal: AbortSignal,
  attempt: () => Promise<T>,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (thrown) {
      signal.throwIfAborted();
      const error = toModelError(service, thrown);
      const backOff = BACK_OFF_MS[error.prospect][failures];
      if (backOff === undefined) throw error;
      const delayMs = error.retryAfterMs ?? backOff;
      if (delayMs > LONGEST_WAIT_MS) {
        throw new ModelError(`${error.message} (It asks for ${Math.ceil(delayMs / 60_000)} minutes.)`);
      }
      listener.retry(error.message, failures + 1, delayMs);
      await sleep(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}
