import { createStore } from 'zustand';
import type { EditedFile, FileBody, FileView } from '#preload/files.ts';
import { messageOf, request } from '#renderer/state/bridge.ts';
import type { TextEditor } from './text-editor.ts';

export interface DocumentState {
  /** What was last read. Where there is an editor, the text is the editor's. */
  body?: FileBody;
  editor?: TextEditor;
  dirty: boolean;
  /** Goes up whenever typing pauses. */
  pauses: number;
  /** The file is no longer the one that the editor's text was made from. A null version means that it is gone. */
  outside?: { version: string | null };
  error?: string;
}

const HOLD_AFTER_MS = 300;

/** A file in a tab: keeps its text in step with the disk, and never lets either side overwrite the other unasked. */
export class OpenDocument {
  readonly state = createStore<DocumentState>(() => ({ dirty: false, pauses: 0 }));
  readonly #workspace: string;
  path: string;
  #version: string | null = null;
  /** Reads and saves take turns, or a read could take a save for somebody else's change. */
  #queue: Promise<unknown> = Promise.resolve();
  #checkQueued = false;
  #holdTimer: ReturnType<typeof setTimeout> | undefined;
  #closed = false;

  constructor(workspace: string, path: string) {
    this.#workspace = workspace;
    this.path = path;
  }

  /** Takes the file as it was first read, and any unsaved text that was kept for it. */
  async start(file: FileView, unsaved?: EditedFile): Promise<void> {
    await this.#take(file);
    if (!unsaved) return;
    const editor = this.state.getState().editor ?? (await this.#createEditor(''));
    const moved = unsaved.version !== file.version;
    this.#version = unsaved.version;
    if (moved) editor.forgetSaved();
    editor.load(unsaved.text, { saved: false });
    this.state.setState({ editor, outside: moved ? { version: file.version } : undefined });
    this.#edited();
  }

  /** Looks at the disk. With nothing unsaved, the tab follows it. */
  check(): void {
    if (this.#checkQueued) return;
    this.#checkQueued = true;
    void this.#inTurn(() => {
      this.#checkQueued = false;
      return this.#check();
    });
  }

  /** Gives up the unsaved text for what is on disk. */
  reload(): Promise<boolean> {
    return this.#inTurn(async () => this.#take(await request('files.read', { path: this.path })));
  }

  /** With `over`, replaces that outside version and no later one. Tells whether nothing is left unsaved. */
  async save(over?: DocumentState['outside']): Promise<boolean> {
    await this.#inTurn(async () => {
      const { editor, dirty } = this.state.getState();
      if (!editor || !(dirty || over)) return;
      const { text, markSaved } = editor.snapshot();
      const expected = over ? over.version : this.#version;
      const version = await request('files.save', { path: this.path, text, version: expected });
      if (version === null) return this.#check();
      this.#version = version;
      markSaved();
      this.state.setState({ outside: undefined, error: undefined });
      this.#edited();
      this.hold();
    });
    return !this.state.getState().dirty;
  }

  /** Holds checks back until the rename has ended, so that the file is not taken for deleted meanwhile. */
  follow(newPath: Promise<string>): Promise<boolean> {
    return this.#inTurn(async () => {
      const path = await newPath;
      this.#send(undefined);
      this.path = path;
      this.state.getState().editor?.setPath(path);
      this.hold();
    });
  }

  /** Hands the main process the unsaved text, or tells it that there is none. */
  hold(): void {
    clearTimeout(this.#holdTimer);
    const { editor, dirty, pauses } = this.state.getState();
    this.state.setState({ pauses: pauses + 1 });
    this.#send(editor && dirty ? { text: editor.text, version: this.#version } : undefined);
  }

  close({ keepUnsaved }: { keepUnsaved: boolean }): void {
    if (!keepUnsaved) this.state.setState({ dirty: false });
    this.hold();
    this.#closed = true;
    this.state.getState().editor?.destroy();
  }

  #send(edited: Omit<EditedFile, 'path'> | undefined): void {
    if (!this.#closed) void request('files.hold', { workspace: this.#workspace, path: this.path, edited });
  }

  #inTurn(work: () => Promise<void>): Promise<boolean> {
    const turn = this.#queue
      .then(() => (this.#closed ? undefined : work()))
      .then(
        () => true,
        (error: unknown) => {
          this.state.setState({ error: messageOf(error) });
          return false;
        },
      );
    this.#queue = turn;
    return turn;
  }

  async #check(): Promise<void> {
    const file = await request('files.read', { path: this.path, known: this.#version });
    const { editor, dirty, outside } = this.state.getState();
    if (file.version === this.#version) return this.state.setState({ outside: undefined });
    // The tab may hold the last copy of a deleted file.
    const keep = dirty
      ? !(file.body?.kind === 'text' && file.body.text === editor?.text)
      : editor && !file.version;
    if (!keep) await this.#take(file);
    else if (outside?.version !== file.version) this.state.setState({ outside: { version: file.version } });
  }

  async #take({ version, body }: FileView): Promise<void> {
    let { editor } = this.state.getState();
    this.#version = version;
    if (body?.kind !== 'text') {
      editor?.destroy();
      editor = undefined;
    } else if (editor) editor.load(body.text, { saved: true });
    else editor = await this.#createEditor(body.text);
    this.state.setState({ body, editor, outside: undefined, error: undefined });
    this.#edited();
  }

  async #createEditor(text: string): Promise<TextEditor> {
    const { TextEditor } = await import('./text-editor.ts');
    // Loading CodeMirror, reading a long text and drawing it would together make one long task.
    await scheduler.yield();
    const editor = new TextEditor(this.path, text, () => this.#edited());
    await scheduler.yield();
    return editor;
  }

  #edited(): void {
    const before = this.state.getState();
    const dirty = before.editor?.dirty ?? false;
    clearTimeout(this.#holdTimer);
    if (dirty === before.dirty) {
      if (dirty) this.#holdTimer = setTimeout(() => this.hold(), HOLD_AFTER_MS);
      return;
    }
    this.state.setState({ dirty });
    this.hold();
    if (!dirty && before.outside) this.check();
  }
}
