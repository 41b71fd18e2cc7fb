import type { FileDiff } from './calls.ts';

/** Which of a workspace's checkpointed changes are meant. Each key narrows it; at least one is needed. */
export interface ChangeSelection {
  chatId?: string;
  turnId?: string;
  callId?: string;
  /** Absolute, as `ChangedFile.path` gives it. */
  path?: string;
}

/** The net change to one path over a selection. */
export interface ChangedFile {
  path: string;
  /** Relative inside the workspace. */
  shown: string;
  change: FileDiff['change'];
  type: 'file' | 'folder' | 'link';
  /** All of the selection's changes to it have been undone, and can be redone. */
  undone: boolean;
}

/** A call that has a checkpoint. */
export interface CheckpointSummary {
  callId: string;
  turnId: string;
  /** How many paths it changed, and how many of those changes are undone now. */
  paths: number;
  undone: number;
}

export interface UndoRequest {
  selection: ChangeSelection;
  direction: 'undo' | 'redo';
  /**
   * What to do about files that have changed since. `stop` changes nothing at all; `skip` leaves those
   * files; `overwrite` replaces them, and the opposite direction then brings the replaced version back.
   */
  onConflict: 'stop' | 'skip' | 'overwrite';
}

export interface UndoConflict {
  path: string;
  shown: string;
  /** "has changed since". */
  reason: string;
  /** False if going ahead would lose something for good; `overwrite` then skips it. */
  overwritable: boolean;
  /** From what is there now to what overwriting would put there. Given for the first few. */
  diff?: FileDiff;
}

export interface UndoResult {
  /** The paths that were changed, as shown. Empty if a conflict stopped it, or there was nothing to do. */
  restored: string[];
  /** Those that were left as they are. */
  conflicts: UndoConflict[];
}
