import { isTreeUnchanged } from '#main/workspace/find.ts';
import { patternsAbove, readPatterns } from '#main/workspace/ignores.ts';
import { peek } from '#main/workspace/locate.ts';
import { isUnchangedSince } from '#main/workspace/unchanged.ts';
import { isPath } from './effects.ts';
import type { JudgedCall } from './judge.ts';
import type { Result } from './tool.ts';

const MAX_CHARS = 8_000_000;
const MAX_ENTRIES = 500;

interface Entry {
  result: Result;
  /** When the work began: by the wall clock, and by one that never jumps. */
  time: number;
  uptime: number;
  tookMs: number;
  surroundings: string;
}

/** What change times do not show: a folder put in another's place, and ignore files outside the tree. */
function surroundingsOf({ effects, plan }: JudgedCall): string {
  const paths = effects.filter(isPath).map(({ path }) => path);
  return JSON.stringify(
    paths.map((path) => [
      peek(path)?.ino,
      plan.reusable === 'tree' && [patternsAbove(path), readPatterns(path)],
    ]),
  );
}

/** Reuses a result within a chat, after the gate has allowed the call, while all that it read is provably unchanged. */
export class ResultCache {
  /** Least recently used first. */
  readonly #entries = new Map<string, Entry>();
  readonly #device: number;
  #chars = 0;

  constructor(home: string) {
    this.#device = peek(home)?.dev ?? -1;
  }

  async through(
    call: JudgedCall,
    chatId: string | undefined,
    signal: AbortSignal,
    run: () => Promise<Result>,
  ): Promise<Result & { cached?: true }> {
    const { plan, policy, context, ruling } = call;
    if (!plan.reusable || !policy.cache || !chatId) return run();
    // What a search may show depends on the policy and on what the user has just allowed.
    const key = JSON.stringify([
      chatId,
      context.workspace,
      call.tool.name,
      call.args,
      call.effects,
      policy.version,
      ruling.concerns,
    ]);

    const known = this.#take(key);
    const checkBegan = performance.now();
    if (known && (await this.#holds(known, call, signal))) {
      if (plan.reusable === 'entry' || performance.now() - checkBegan < known.tookMs) this.#put(key, known);
      return { ...known.result, cached: true };
    }
    const began = { time: Date.now(), uptime: performance.now(), surroundings: surroundingsOf(call) };
    const result = await run();
    if (!result.images) this.#put(key, { ...began, result, tookMs: performance.now() - began.uptime });
    return result;
  }

  async #holds(entry: Entry, call: JudgedCall, signal: AbortSignal): Promise<boolean> {
    const clockWentBack = Date.now() - entry.time < performance.now() - entry.uptime - 1000;
    if (clockWentBack || entry.surroundings !== surroundingsOf(call)) return false;
    const moment = { time: entry.time, device: this.#device };
    for (const { path, type } of call.effects.filter(isPath)) {
      const deep = type === 'folder' && call.plan.reusable === 'tree';
      if (!(deep ? await isTreeUnchanged(path, moment, signal) : isUnchangedSince(path, moment)))
        return false;
    }
    return true;
  }

  #take(key: string): Entry | undefined {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    this.#chars -= entry?.result.output.length ?? 0;
    return entry;
  }

  #put(key: string, entry: Entry): void {
    this.#take(key);
    this.#entries.set(key, entry);
    this.#chars += entry.result.output.length;
    for (const oldest of this.#entries.keys()) {
      if (this.#chars <= MAX_CHARS && this.#entries.size <= MAX_ENTRIES) break;
      this.#take(oldest);
    }
  }
}
