import { setImmediate } from 'node:timers/promises';

const PAGE_ITEMS = 1000;

/** A long list in parts, between which the main thread gets on with its other work. */
export async function* inPages<Item>(items: readonly Item[]): AsyncGenerator<Item[]> {
  for (let from = 0; from < items.length; from += PAGE_ITEMS) {
    if (from > 0) await setImmediate();
    yield items.slice(from, from + PAGE_ITEMS);
  }
}
