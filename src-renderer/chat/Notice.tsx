import { CircleAlert, CirclePause, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { NoticeEntry } from '#preload/chats.ts';
import { request } from '#renderer/state/bridge.ts';
import { focusComposer } from '#renderer/state/drafts.ts';
import { attempt } from '#renderer/state/toasts.ts';
import type { Retry } from '#renderer/state/transcript.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { formatDuration } from '#renderer/ui/format.ts';
import { Loading } from '#renderer/ui/Status.tsx';

const ICONS = { error: <CircleAlert className="bad" />, stopped: <CirclePause />, interrupted: <Unplug /> };

function resume(chatId: string): void {
  void attempt(request('chats.resume', { chatId }));
  focusComposer();
}

/** `resumes` is the chat's id, where the turn can go on from this notice. */
export function Notice({
  notice: { cause, text },
  resumes,
}: {
  notice: NoticeEntry;
  resumes?: string;
}): ReactNode {
  return (
    <div className="notice row" data-cause={cause} role={resumes && cause === 'error' ? 'alert' : undefined}>
      {ICONS[cause]}
      <span className="grow">{text}</span>
      {resumes && (
        <Button small onClick={() => resume(resumes)}>
          Continue
        </Button>
      )}
    </div>
  );
}

export function Progress({ retry }: { retry?: Retry }): ReactNode {
  return (
    <Loading>
      {retry
        ? `${retry.message} Trying again in ${formatDuration(retry.delayMs)} (retry ${retry.attempt}).`
        : 'Working…'}
    </Loading>
  );
}
