import { inTurns } from '#main/common/abort.ts';
import { inPages } from '#main/common/pages.ts';
import { count } from '#main/common/words.ts';
import type { PathState, StoredChange } from '#main/store/changes.ts';
import type { Store } from '#main/store/store.ts';
import { isSameState } from '#main/workspace/checkpoints/capture.ts';
import type { Checkpoints } from '#main/workspace/checkpoints/checkpoints.ts';
import type { Step } from '#main/workspace/checkpoints/rewind.ts';
import { show } from '#main/workspace/paths.ts';
import type { FileDiff } from '#preload/calls.ts';
import type {
  ChangedFile,
  ChangeSelection,
  UndoConflict,
  UndoRequest,
  UndoResult,
} from '#preload/changes.ts';
import type { Chats } from './chats.ts';

const CONFLICTS_WITH_DIFFS = 20;
const PATHS_TOLD_TO_MODEL = 20;

interface NetChange {
  before: PathState;
  after: PathState;
  undone: boolean;
}

/** What one path's changes come to: those in force or, if there are none, those undone. */
function net(changes: StoredChange[]): NetChange | undefined {
  const inForce = changes.filter(({ undone }) => !undone);
  const counted = inForce.length > 0 ? inForce : changes;
  const [first, last] = [counted[0], counted.at(-1)];
  if (!first || !last || isSameState(first.before, last.after)) return undefined;
  return { before: first.before, after: last.after, undone: inForce.length === 0 };
}

/** Shows and takes back what calls changed. This is the user's own doing, so levels do not govern it. */
export class Undo {
  readonly #store: Store;
  readonly #checkpoints: Checkpoints;
  readonly #chats: Chats;
  readonly #takeTurn = inTurns();

  constructor(store: Store, checkpoints: Checkpoints, chats: Chats) {
    this.#store = store;
    this.#checkpoints = checkpoints;
    this.#chats = chats;
  }

  async files(workspace: string, selection: ChangeSelection): Promise<ChangedFile[]> {
    const byPath = Map.groupBy(await this.#store.changes.select(workspace, selection), ({ path }) => path);
    const files: ChangedFile[] = [];
    for await (const page of inPages([...byPath])) {
      for (const [path, changes] of page) {
        const { before, after, undone = false } = net(changes) ?? {};
        if (!before || !after) continue;
        const change = before.type === 'missing' ? 'create' : after.type === 'missing' ? 'delete' : 'modify';
        const { type } = change === 'delete' ? before : after;
        const kind = type === 'folder' || type === 'link' ? type : 'file';
        files.push({ path, shown: show(workspace, path), change, type: kind, undone });
      }
    }
    return files.sort((one, other) => (one.shown < other.shown ? -1 : 1));
  }

  async diff(workspace: string, selection: ChangeSelection & { path: string }): Promise<FileDiff> {
    const change = net(await this.#store.changes.select(workspace, selection));
    if (!change) throw new Error('That change is no longer kept.');
    return this.#checkpoints.diff(show(workspace, selection.path), change.before, change.after);
  }

  apply(workspace: string, request: UndoRequest): Promise<UndoResult> {
    return this.#takeTurn(() => this.#apply(workspace, request));
  }

  async #apply(workspace: string, { selection, direction, onConflict }: UndoRequest): Promise<UndoResult> {
    const selected = await this.#store.changes.select(workspace, selection);
    const changes = selected.filter(({ undone }) => undone === (direction === 'redo'));
    const chatIds = [...new Set(changes.flatMap(({ chatId }) => chatId ?? []))];
    // A model in mid-turn would go on from files that are no longer there.
    for (const chatId of chatIds) this.#chats.expectIdle(chatId);

    const { restored: paths, left } = await this.#checkpoints.rewind({ changes, direction, onConflict });
    if (direction === 'undo' && onConflict !== 'stop') await this.#giveUpOn(changes);
    const conflicts = await Promise.all(
      left.toReversed().map((step, index) => this.#describe(workspace, step, index)),
    );
    const restored = paths.map((path) => show(workspace, path)).sort();
    for (const chatId of restored.length > 0 ? chatIds : [])
      this.#chats.remark(chatId, tellModel(direction, restored));
    for (const chatId of chatIds.length > 0 ? chatIds : [undefined])
      this.#checkpoints.changed.emit({ workspace, chatId });
    return { restored, conflicts };
  }

  /** A change with no saved copy would otherwise stand for ever in the way of the turns before it. */
  async #giveUpOn(changes: StoredChange[]): Promise<void> {
    const hopeless = changes.filter(({ before }) => before.type === 'unknown');
    for (const [callId, ofCall] of Map.groupBy(hopeless, (change) => change.callId))
      await this.#store.changes.forget(
        callId,
        ofCall.map(({ path }) => path),
      );
  }

  async #describe(
    workspace: string,
    { path, current, target, conflict }: Step,
    index: number,
  ): Promise<UndoConflict> {
    const { reason = '', overwritable = false } = conflict ?? {};
    const shown = show(workspace, path);
    const diff =
      overwritable && index < CONFLICTS_WITH_DIFFS
        ? await this.#checkpoints.diff(shown, current, target)
        : undefined;
    return { path, shown, reason, overwritable, diff };
  }
}

function tellModel(direction: UndoRequest['direction'], paths: string[]): string {
  const more = paths.length - PATHS_TOLD_TO_MODEL;
  const list =
    paths
      .slice(0, PATHS_TOLD_TO_MODEL)
      .map((path) => JSON.stringify(path))
      .join(', ') + (more > 0 ? ` and ${count(more, 'other')}` : '');
  return `[The user ${direction === 'undo' ? 'undid' : 'restored'} your changes to ${list}. Read them again before you rely on them.]`;
}
