import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { newId } from '#main/common/ids.ts';

/** Node has no file locks of its own; an exclusive transaction on an empty database is one. */
function lock(path: string): DatabaseSync {
  const file = new DatabaseSync(path);
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return file;
  } catch (error) {
    file.close();
    throw error;
  }
}

/**
 * Tells work that another process is doing from work that a crash left behind. Each process holds a
 * lock that the system releases when it dies, which unlike a process id is never reused.
 */
export class Presence {
  readonly #folder: string;
  readonly #id = newId();
  #lock: DatabaseSync | undefined;

  constructor(home: string) {
    this.#folder = join(home, 'running');
  }

  /** The name to sign unfinished work with. */
  get owner(): string {
    if (!this.#lock) {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      this.#lock = lock(join(this.#folder, this.#id));
    }
    return this.#id;
  }

  isAlive(owner: string): boolean {
    if (owner === this.#id) return true;
    const path = join(this.#folder, owner);
    if (!existsSync(path)) return false;
    try {
      lock(path).close();
    } catch {
      return true;
    }
    rmSync(path, { force: true });
    return false;
  }

  close(): void {
    this.#lock?.close();
    rmSync(join(this.#folder, this.#id), { force: true });
  }
}
