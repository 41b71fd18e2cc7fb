import { peek } from './locate.ts';

/** The coarsest clock of a common disk. Within it, a later change can carry an earlier time. */
export const CLOCK_GRAIN_MS = 2000;

export interface Moment {
  time: number;
  /** A disk known to keep this machine's time, which a network share need not. */
  device: number;
}

/** By the change time, which unlike the modification time no program can set back. */
export function isUnchangedSince(path: string, { time, device }: Moment): boolean {
  const stats = peek(path);
  return stats !== undefined && stats.dev === device && stats.ctimeMs < time - CLOCK_GRAIN_MS;
}
