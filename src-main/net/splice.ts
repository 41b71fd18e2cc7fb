import type { Duplex } from 'node:stream';

/** Joins two connections. Each may finish sending on its own; a failure of either ends both. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.allowHalfOpen = true;
    from.on('error', () => to.destroy()).on('close', () => to.end());
    from.pipe(to);
  }
}
