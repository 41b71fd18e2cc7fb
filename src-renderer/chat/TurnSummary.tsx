import { FileDiff } from 'lucide-react';
import type { ReactNode } from 'react';
import { review, stampOf, useChangedFiles } from '#renderer/changes/checkpoints.ts';
import { countUndone, describeChanges } from '#renderer/changes/files.ts';
import { Rewind } from '#renderer/changes/Rewind.tsx';
import type { TurnEnd } from '#renderer/changes/turns.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Failure } from '#renderer/ui/Status.tsx';

export function TurnSummary({ turn: { id: turnId, checkpoints } }: { turn: TurnEnd }): ReactNode {
  const { value: files, error, reload } = useChangedFiles({ turnId }, stampOf(checkpoints));
  if (error) return <Failure message={error} onRetry={reload} />;
  if (files?.length === 0) return null;
  return (
    <div className="turn-summary row">
      <FileDiff />
      <span className="grow truncate">{files && describeChanges(files)}</span>
      <div className="row">
        <Button look="quiet" small onClick={() => review(turnId)}>
          Review
        </Button>
        {files && (
          <Rewind
            selection={{ turnId }}
            total={files.length}
            undone={countUndone(files)}
            labels={{ undo: 'Undo turn', redo: 'Redo turn' }}
          />
        )}
      </div>
    </div>
  );
}
