// What a chat has changed, as the conversation and the Changes view read it.
import { create } from 'zustand';
import type { ChangedFile, ChangeSelection, CheckpointSummary } from '#preload/changes.ts';
import { showPane } from '#renderer/code/pane.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRevision } from '#renderer/state/revisions.ts';
import { useRequest, type Loaded } from '#renderer/state/use-request.ts';
import { withoutImpliedFolders } from './files.ts';

/** The turn that the Changes view is narrowed to, if it is one of the open chat's. */
export const useReview = create<{ turnId?: string }>(() => ({}));

export function review(turnId: string): void {
  useReview.setState({ turnId });
  showPane('changes');
}

export function useCheckpoints(chatId: string): Loaded<CheckpointSummary[]> {
  return useRequest(
    () => request('changes.checkpoints', { chatId }),
    `${chatId} ${useRevision('checkpoints')}`,
  );
}

/** Differs whenever what the checkpoints come to may differ. */
export function stampOf(checkpoints: CheckpointSummary[]): string {
  return checkpoints.map(({ callId, paths, undone }) => `${callId} ${paths} ${undone}`).join();
}

export function useChangedFiles(selection: ChangeSelection, stamp: string): Loaded<ChangedFile[]> {
  return useRequest(async () => withoutImpliedFolders(await request('changes.files', selection)), stamp);
}
