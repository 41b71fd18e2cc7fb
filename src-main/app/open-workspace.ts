import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { Emitter } from '#main/common/emitter.ts';
import { scratchWorkspace } from '#main/store/home.ts';
import type { Store } from '#main/store/store.ts';
import { realFolder } from '#main/workspace/locate.ts';
import type { WorkspaceView } from '#preload/bridge.ts';

/** The workspace that the window shows: the one it showed last, until told otherwise. */
export class OpenWorkspace {
  readonly changed = new Emitter();
  readonly #store: Store;
  readonly #scratch: string;
  path: string;

  constructor(store: Store) {
    this.#store = store;
    this.#scratch = scratchWorkspace(store.home);
    const [last] = store.projects.recent();
    this.path = last && existsSync(last) ? realFolder(last) : this.#scratch;
  }

  get view(): WorkspaceView {
    const scratch = this.path === this.#scratch;
    return { path: this.path, name: scratch ? 'Scratch' : basename(this.path) || this.path, scratch };
  }

  open(path: string): void {
    this.path = realFolder(path);
    this.#store.projects.remember(this.path);
    this.changed.emit();
  }
}
