import { buildCell, type Blueprint, type Cell } from './cell.ts';
import { stampOf } from './mounts.ts';

/** Long enough for the last command's result to be on its way to the model. */
const DELAY_MS = 15;
/** A waiting cell keeps the workspace's disk from being unmounted. */
const KEPT_FOR_MS = 60_000;

interface Waiting {
  key: string;
  cell: Promise<Cell | undefined>;
}

const keyOf = (blueprint: Blueprint): string => JSON.stringify([blueprint, blueprint.mounts.map(stampOf)]);

/**
 * Building a cell is most of what a short command costs, so one is built while the model thinks. It is used
 * only if the next command needs exactly the same, down to the identity of each file that is mounted or masked.
 */
export class Spare {
  #waiting: Waiting | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  /** The spare if it fits, or else a new cell. */
  async cellFor(draw: () => Blueprint): Promise<Cell> {
    const blueprint = draw();
    const waiting = this.#take();
    const cell = await waiting?.cell;
    if (cell?.isWaiting() && waiting?.key === keyOf(blueprint)) return cell;
    void cell?.discard();
    // A socket or a secret that was to be masked may have vanished since it was seen. Nothing has run yet.
    return buildCell(blueprint).catch(() => buildCell(draw()));
  }

  prepare(draw: () => Blueprint): void {
    if (this.#isClosed || this.#waiting) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#build(draw), DELAY_MS).unref();
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#discard();
  }

  #build(draw: () => Blueprint): void {
    try {
      const blueprint = draw();
      this.#waiting = { key: keyOf(blueprint), cell: buildCell(blueprint).catch(() => undefined) };
      this.#timer = setTimeout(() => void this.#discard(), KEPT_FOR_MS).unref();
    } catch {
      // The next command will meet the same trouble, and report it.
    }
  }

  #take(): Waiting | undefined {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    clearTimeout(this.#timer);
    return waiting;
  }

  async #discard(): Promise<void> {
    await (await this.#take()?.cell)?.discard();
  }
}
