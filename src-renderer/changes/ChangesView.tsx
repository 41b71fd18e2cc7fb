import './changes.css';
import { useState, type ReactNode } from 'react';
import { Virtualizer } from 'virtua';
import type { FileDiff } from '#preload/calls.ts';
import type { ChangeSelection, CheckpointSummary } from '#preload/changes.ts';
import { useTranscript } from '#renderer/state/transcript.ts';
import { useActiveChat } from '#renderer/state/view.ts';
import { Empty, Failure, Loading } from '#renderer/ui/Status.tsx';
import { stampOf, useChangedFiles, useCheckpoints, useReview } from './checkpoints.ts';
import { FileChange } from './FileChange.tsx';
import { countUndone, describeChanges } from './files.ts';
import { Rewind } from './Rewind.tsx';
import { titleTurns } from './turns.ts';

/** With more files than this, the list is of more use than the diffs. */
const MOST_OPEN_AT_FIRST = 30;

const NOTHING_YET = <Empty>Files that the model changes in this chat show here, to review or revert.</Empty>;

function Files({ selection, stamp }: { selection: ChangeSelection; stamp: string }): ReactNode {
  const { value: files, error, reload } = useChangedFiles(selection, stamp);
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [seen] = useState(() => new Map<string, FileDiff>());
  if (error) return <Failure message={error} onRetry={reload} />;
  if (!files) return <Loading>Loading…</Loading>;
  if (files.length === 0) return <Empty>These changes cancel each other out.</Empty>;
  return (
    <>
      <div className="changes-summary row">
        <output className="grow truncate muted">{describeChanges(files)}</output>
        <Rewind
          selection={selection}
          total={files.length}
          undone={countUndone(files)}
          labels={{ undo: 'Revert all', redo: 'Redo all' }}
        />
      </div>
      <div className="changes-files">
        <Virtualizer data={files} itemSize={35}>
          {(file) => {
            const open = toggled[file.path] ?? files.length <= MOST_OPEN_AT_FIRST;
            const onToggle = (): void => setToggled({ ...toggled, [file.path]: !open });
            return <FileChange key={file.path} {...{ file, selection, stamp, seen, open, onToggle }} />;
          }}
        </Virtualizer>
      </div>
    </>
  );
}

function TurnPicker({
  checkpoints,
  turnId,
}: {
  checkpoints: CheckpointSummary[];
  turnId?: string;
}): ReactNode {
  const entries = useTranscript((transcript) => transcript.entries);
  return (
    <select
      className="input"
      aria-label="Show the changes of"
      value={turnId ?? ''}
      onChange={(event) => useReview.setState({ turnId: event.target.value })}
    >
      <option value="">The whole chat</option>
      {Array.from(titleTurns(entries, checkpoints), ([id, title]) => (
        <option key={id} value={id}>
          {title}
        </option>
      ))}
    </select>
  );
}

function ChatChanges({ chatId }: { chatId: string }): ReactNode {
  const { value: checkpoints, error, reload } = useCheckpoints(chatId);
  const wanted = useReview((review) => review.turnId);
  if (error) return <Failure message={error} onRetry={reload} />;
  if (!checkpoints) return <Loading>Loading…</Loading>;
  if (checkpoints.length === 0) return NOTHING_YET;
  const ofTurn = checkpoints.filter(({ turnId }) => turnId === wanted);
  const turnId = ofTurn[0]?.turnId;
  return (
    <>
      <TurnPicker checkpoints={checkpoints} turnId={turnId} />
      <Files key={turnId} selection={{ chatId, turnId }} stamp={stampOf(turnId ? ofTurn : checkpoints)} />
    </>
  );
}

export function ChangesView(): ReactNode {
  const chatId = useActiveChat()?.id;
  return (
    <section className="changes" aria-label="Changed files">
      {chatId ? <ChatChanges key={chatId} chatId={chatId} /> : NOTHING_YET}
    </section>
  );
}
