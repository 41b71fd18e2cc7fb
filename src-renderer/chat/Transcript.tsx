import { ArrowDown } from 'lucide-react';
import { memo, useMemo, type ReactNode } from 'react';
import { Virtualizer } from 'virtua';
import type { CheckpointSummary } from '#preload/changes.ts';
import type { Entry } from '#preload/chats.ts';
import { useCheckpoints } from '#renderer/changes/checkpoints.ts';
import { withTurnEnds, type TurnEnd } from '#renderer/changes/turns.ts';
import { useTranscript } from '#renderer/state/transcript.ts';
import { useActiveChat } from '#renderer/state/view.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { CallRow } from './CallRow.tsx';
import { Notice, Progress } from './Notice.tsx';
import { Reply } from './Reply.tsx';
import { TurnSummary } from './TurnSummary.tsx';
import { useStickToBottom } from './use-stick-to-bottom.ts';

function hasContent(entry: Entry): boolean {
  return entry.kind !== 'reply' || /\S/.test(entry.text) || /\S/.test(entry.reasoning) || !!entry.warnings;
}

interface EntryProps {
  entry: Entry | TurnEnd;
  resumes?: string;
  checkpoint?: CheckpointSummary;
}

const EntryView = memo(({ entry, resumes, checkpoint }: EntryProps) => {
  switch (entry.kind) {
    case 'user':
      return <p className="user-message">{entry.text}</p>;
    case 'reply':
      return <Reply reply={entry} />;
    case 'call':
      return <CallRow call={entry} checkpoint={checkpoint} />;
    case 'turn':
      return <TurnSummary turn={entry} />;
    case 'notice':
      return <Notice notice={entry} resumes={resumes} />;
  }
});

export function Transcript({ chatId }: { chatId: string }): ReactNode {
  const entries = useTranscript((transcript) => transcript.entries);
  const retry = useTranscript((transcript) => transcript.retry);
  const running = useActiveChat()?.running ?? false;
  const checkpoints = useCheckpoints(chatId).value;
  const byCall = useMemo(() => new Map(checkpoints?.map((one) => [one.callId, one])), [checkpoints]);
  const rows = useMemo(
    () => withTurnEnds(entries.filter(hasContent), checkpoints ?? [], running),
    [entries, checkpoints, running],
  );
  const { scroller, content, following, follow } = useStickToBottom(
    rows.findLast(({ kind }) => kind === 'user')?.id,
  );
  const latest = entries.at(-1);
  const awaitingModel = running && latest !== undefined && (latest.kind === 'user' || !hasContent(latest));

  return (
    <>
      <section
        ref={scroller}
        className="transcript"
        aria-label="Conversation"
        aria-busy={running}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
        tabIndex={0}
      >
        <div ref={content} className="column">
          <Virtualizer data={rows} scrollRef={scroller} itemSize={64} bufferSize={300}>
            {(entry, index) => (
              <div
                key={entry.id}
                className="entry"
                data-kind={entry.kind}
                data-joins-previous={rows[index - 1]?.kind === entry.kind}
                data-joins-next={rows[index + 1]?.kind === entry.kind}
              >
                <EntryView
                  entry={entry}
                  checkpoint={byCall.get(entry.id)}
                  resumes={entry === latest && !running ? chatId : undefined}
                />
              </div>
            )}
          </Virtualizer>
          {running && (retry || awaitingModel) && <Progress retry={retry} />}
        </div>
      </section>
      {!following && (
        <Button small className="jump" icon={ArrowDown} onClick={follow}>
          Latest
        </Button>
      )}
    </>
  );
}
