import type { Limits } from '#main/gate/limits.ts';

export interface ReadRequest {
  /** A real path that the gate has allowed. */
  path: string;
  shown: string;
  sheet?: string;
  startRow: number;
  maxRows?: number;
  pages?: string;
  limits: Limits;
}

/** A failure that has a better explanation than "damaged". Its message follows the file's name. */
export class Unreadable extends Error {}

export const passwordProtected = (): Unreadable =>
  new Unreadable('is protected by a password. Ask the user for a copy saved without one.');
