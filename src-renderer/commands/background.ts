import type { BackgroundCommand } from '#preload/shell.ts';
import { useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { useRevision } from '#renderer/state/revisions.ts';
import { useRequest, type Loaded } from '#renderer/state/use-request.ts';

export function useBackground(): Loaded<BackgroundCommand[]> {
  const workspace = useApp((app) => app.workspace.path);
  return useRequest(() => request('shell.background'), `${useRevision('background')} ${workspace}`);
}
