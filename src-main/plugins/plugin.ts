// One enabled plugin. Its process starts on first use, takes calls in turn, and is replaced after any mishap.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inTurns, unlessAborted } from '#main/common/abort.ts';
import { count } from '#main/common/words.ts';
import type { RunContext } from '#main/gate/tool.ts';
import type { Json } from '#main/store/settings-text.ts';
import { Crash, Host } from './host.ts';
import type { Manifest } from './manifest.ts';

const IDLE_MS = 5 * 60_000;

export class Plugin {
  readonly manifest: Manifest;
  readonly #main: string;
  readonly #closer = new AbortController();
  readonly #takeTurn = inTurns();
  #host: Host | undefined;
  #loadedAt: number | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(folder: string, manifest: Manifest) {
    this.manifest = manifest;
    this.#main = join(folder, manifest.main);
  }

  /** Only a crash is tried again, and only where the manifest says that running twice does no harm. */
  async call(
    args: Json,
    context: RunContext,
    retry: { max_retries: number; retry_delay: number },
  ): Promise<string> {
    const signal = AbortSignal.any([context.signal, this.#closer.signal]);
    for (let left = this.manifest.safe_to_retry ? retry.max_retries : 0; ; left--) {
      try {
        return await this.#takeTurn(() => this.#attempt(args, { ...context, signal }), signal);
      } catch (error) {
        if (!(error instanceof Crash) || left === 0) throw error;
      }
      await sleep(retry.retry_delay * 1000, undefined, { signal });
    }
  }

  async close(): Promise<void> {
    this.#closer.abort(new Error('The plugin was turned off or changed while it ran.'));
    await this.#takeTurn(() => this.#endHost());
  }

  async #attempt(args: Json, { origin, signal, progress, after }: RunContext): Promise<string> {
    clearTimeout(this.#idle);
    const host = await this.#currentHost();
    const { timeout } = this.manifest;
    const deadline = new AbortController();
    const late = `The plugin was stopped after ${count(timeout, 'second')}, the timeout in its plugin.json.`;
    const cancel = after(timeout, () => deadline.abort(new Error(late)));
    const stopped = AbortSignal.any([signal, deadline.signal]);
    try {
      stopped.throwIfAborted();
      return await unlessAborted(host.call({ args, workspace: origin.workspace }, progress), stopped);
    } finally {
      cancel();
      if (stopped.aborted) host.end();
      this.#idle = setTimeout(() => host.end(), IDLE_MS).unref();
    }
  }

  /** An edit of the module counts from the next call on. */
  async #currentHost(): Promise<Host> {
    const stats = statSync(this.#main, { throwIfNoEntry: false });
    if (!stats) throw new Error(`${this.#main} does not exist. Check "main" in plugin.json.`);
    if (this.#host?.isAlive && stats.mtimeMs === this.#loadedAt) return this.#host;
    await this.#endHost();
    this.#loadedAt = stats.mtimeMs;
    return (this.#host = await Host.start(this.#main));
  }

  async #endHost(): Promise<void> {
    this.#host?.end();
    await this.#host?.gone;
  }
}
