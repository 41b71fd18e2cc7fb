// The part of the record that is on screen: it grows downwards on demand, and upwards as calls happen.
import { createStore, type StoreApi } from 'zustand';
import type { ActivityPage, ActivityRange, ActivityRow } from '#preload/activity.ts';

export interface Feed {
  rows: ActivityRow[];
  /** Absent until the first page is in. */
  settled?: number;
  next?: number;
  /** The last change came in at the top. */
  grewUpwards: boolean;
  /** Reads the next page. */
  more: () => Promise<void>;
  /** Reads again whatever may have changed. */
  refresh: () => Promise<void>;
}

export function createFeed(read: (range: ActivityRange) => Promise<ActivityPage>): StoreApi<Feed> {
  let underWay: Promise<unknown> = Promise.resolve();
  const inTurn = (step: () => Promise<void>) => (): Promise<void> => {
    const done = underWay.then(step);
    underWay = done.catch(() => {});
    return done;
  };

  return createStore<Feed>((set, get) => ({
    rows: [],
    grewUpwards: false,

    more: inTurn(async () => {
      const { rows, settled, next } = get();
      if (settled !== undefined && next === undefined) return;
      const page = await read({ before: next });
      set({
        rows: [...rows, ...page.rows],
        settled: settled ?? page.settled,
        next: page.next,
        grewUpwards: false,
      });
    }),

    refresh: inTurn(async () => {
      const { rows, settled, next = 0 } = get();
      if (settled === undefined) return;
      const after = Math.max(settled, next - 1);
      const first = await read({ after });
      const fresh = [...first.rows];
      for (let page = first; page.next !== undefined; fresh.push(...page.rows))
        page = await read({ after, before: page.next });
      set({
        rows: [...fresh, ...rows.filter(({ seq }) => seq <= after)],
        settled: first.settled,
        grewUpwards: true,
      });
    }),
  }));
}
