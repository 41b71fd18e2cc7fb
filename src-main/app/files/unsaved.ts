import { basename } from 'node:path';
import { dialog, type BrowserWindow } from 'electron';
import { count } from '#main/common/words.ts';
import type { EditedFile } from '#preload/files.ts';

const MOST_NAMED = 10;

/** The editor's unsaved text. Here it outlasts a reload and a change of project, and can hold up a quit. */
export class Unsaved {
  readonly #files = new Map<string, { workspace: string; file: EditedFile }>();
  #asking = false;

  constructor(window: BrowserWindow) {
    window.on('close', (event) => {
      if (this.#files.size === 0) return;
      event.preventDefault();
      if (!this.#asking) void this.#askToClose(window);
    });
  }

  hold(workspace: string, path: string, edited: Omit<EditedFile, 'path'> | undefined): void {
    const key = `${workspace}\0${path}`;
    if (edited) this.#files.set(key, { workspace, file: { path, ...edited } });
    else this.#files.delete(key);
  }

  heldIn(workspace: string): EditedFile[] {
    return [...this.#files.values()].filter((held) => held.workspace === workspace).map(({ file }) => file);
  }

  async #askToClose(window: BrowserWindow): Promise<void> {
    const names = [...this.#files.values()].map(
      ({ workspace, file }) => `${basename(workspace)}: ${file.path}`,
    );
    this.#asking = true;
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      message: `Quit without saving ${count(names.length, 'file')}?`,
      detail: names.slice(0, MOST_NAMED).join('\n'),
      buttons: ['Keep editing', 'Discard and quit'],
      defaultId: 0,
      cancelId: 0,
    });
    this.#asking = false;
    if (response === 0) return;
    this.#files.clear();
    window.close();
  }
}
