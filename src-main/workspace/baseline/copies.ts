import {
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  utimesSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '#main/common/errors.ts';
import { newId } from '#main/common/ids.ts';
import type { PathState } from '#main/store/changes.ts';
import { blobPath, sweepBlobs } from '../checkpoints/blobs.ts';
import { captureOne, UNKNOWN } from '../checkpoints/capture.ts';

const MAX_FILE_BYTES = 16 * 2 ** 20;
const MAX_BYTES = 2 ** 30;
/** Another process that follows the same workspace may still count on a copy that this one has replaced. */
const GRACE_MS = 3_600_000;

/** Each file's stamp and state when the list was last saved. */
export type Manifest = Record<string, [stamp: string, state: PathState]>;

/** A copy of every file that a baseline covers, kept between runs so that only changed files are read again. */
export class Copies {
  /** Bytes copied since the last save. */
  written = 0;
  readonly #store: string;
  #saved: Manifest = {};
  #bytes = 0;

  constructor(store: string) {
    this.#store = store;
    mkdirSync(store, { recursive: true, mode: 0o700 });
    utimesSync(store, new Date(), new Date());
    try {
      this.#saved = JSON.parse(readFileSync(join(store, 'manifest.json'), 'utf8'));
    } catch {
      // It only spares work: without it, every file is read.
    }
  }

  /** `stamp` is undefined for a file whose times cannot be trusted yet. */
  take(path: string, stats: Stats, stamp: string | undefined): PathState {
    if (stats.isFile() && (stats.size > MAX_FILE_BYTES || this.#bytes + stats.size > MAX_BYTES))
      return UNKNOWN;
    const [savedStamp, saved] = this.#saved[path] ?? [];
    const state = saved && savedStamp === stamp ? saved : captureOne(this.#store, path);
    if (state.type !== 'file') return state;
    this.#bytes += state.size;
    if (state !== saved) this.written += state.size + 1;
    return state;
  }

  release(state: PathState): void {
    if (state.type === 'file') this.#bytes -= state.size;
  }

  /** Gives a checkpoint store its own name for the content, which then outlives this baseline. */
  share(state: PathState, store: string): PathState {
    if (state.type !== 'file') return state;
    const target = blobPath(store, state.hash);
    try {
      mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
      linkSync(blobPath(this.#store, state.hash), target);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') return UNKNOWN;
    }
    utimesSync(target, new Date(), new Date());
    return state;
  }

  /** Saves the list, and removes the copies that are not in `keep`. */
  save(manifest: Manifest, keep: string[]): void {
    const draft = join(this.#store, newId());
    writeFileSync(draft, JSON.stringify(manifest), { mode: 0o600 });
    renameSync(draft, join(this.#store, 'manifest.json'));
    sweepBlobs({ store: this.#store, keep, before: Date.now() - GRACE_MS });
    this.written = 0;
  }

  /** The saved list is of use only to the first scan. */
  forgetSaved(): void {
    this.#saved = {};
  }
}
