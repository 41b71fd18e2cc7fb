// Paths as bash sees them, judged by name alone.
import { homedir } from 'node:os';
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Arg, Surroundings } from './invocation.ts';

const MAX_GLOB_LENGTH = 40;

/** Git Bash knows `C:\Users` as `/c/Users`. */
export const toBashPath = (path: string): string =>
  /^[A-Za-z]:([\\/]|$)/.test(path) ? `/${path[0]}${path.slice(2).replaceAll('\\', '/')}` : path;

export const HOME = toBashPath(homedir());

export function resolvePath(path: string | undefined, cwd: string | undefined): string | undefined {
  if (!path) return undefined;
  const written = toBashPath(path);
  if (written.startsWith('/')) return posix.resolve('/', written);
  return cwd === undefined ? undefined : posix.resolve('/', cwd, written);
}

/** An absolute path that may hold globs. Letter case is ignored, as some disks ignore it. */
export class Place {
  readonly names: string[];
  readonly #glob: boolean;

  constructor(path: string, glob = false) {
    // macOS keeps /etc, /var and /tmp in /private.
    const plain = toBashPath(path)
      .toLowerCase()
      .replace(/^\/private(?=\/)/, '');
    this.names = plain.split('/').filter(Boolean);
    this.#glob = glob;
  }

  static of({ value, glob }: Pick<Arg, 'value' | 'glob'>, cwd: string | undefined): Place | undefined {
    const path = resolvePath(value, cwd);
    return path === undefined ? undefined : new Place(path, glob);
  }

  /** The folder, if this is a glob for all that is in it. */
  get whole(): Place {
    const kept = this.names.findLastIndex((name) => !this.#glob || !/^\.?(\[[!^]\.\])?[?*]*\*$/.test(name));
    return new Place(`/${this.names.slice(0, kept + 1).join('/')}`, this.#glob);
  }

  /** In `other`, a `*` stands for any one name. */
  isIn(other: Place): boolean {
    return other.names.every((name, index) => this.#mayBe(index, name));
  }

  is(other: Place): boolean {
    return this.names.length === other.names.length && this.isIn(other);
  }

  holds(other: Place): boolean {
    return this.names.every(
      (_, index) => index < other.names.length && this.#mayBe(index, other.names[index] ?? ''),
    );
  }

  isInWorkspace({ workspace }: Surroundings): boolean {
    return new Place(workspace).names.every((name, index) => this.names[index] === name);
  }

  #mayBe(index: number, name: string): boolean {
    const own = this.names[index];
    if (own === undefined) return false;
    if (own === name || name === '*') return true;
    return (
      this.#glob &&
      own.length <= MAX_GLOB_LENGTH &&
      /[*?[]/.test(own) &&
      picomatch.isMatch(name, own, { noext: true, nobrace: true, nonegate: true })
    );
  }
}

export const placesOf = (paths: string): Place[] =>
  paths
    .trim()
    .split(/\s+/)
    .map((path) => new Place(path));

export const HOMES = [new Place(HOME), ...placesOf('/root /home/* /Users/* /c/Users/*')];
