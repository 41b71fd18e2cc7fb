// Entries do not know their turn. Their checkpoints do, and a message or a notice lies between any two turns.
import type { CheckpointSummary } from '#preload/changes.ts';
import type { Entry } from '#preload/chats.ts';

const TITLE_CHARS = 80;

/** The row that closes a turn which changed files. Its id is the turn's. */
export interface TurnEnd {
  kind: 'turn';
  id: string;
  checkpoints: CheckpointSummary[];
}

/** While the chat is running, its last turn has no end yet. */
export function withTurnEnds(
  entries: Entry[],
  checkpoints: CheckpointSummary[],
  running: boolean,
): (Entry | TurnEnd)[] {
  const byCall = new Map(checkpoints.map((checkpoint) => [checkpoint.callId, checkpoint]));
  const rows: (Entry | TurnEnd)[] = [];
  let open: TurnEnd | undefined;
  for (const entry of entries) {
    if (open && (entry.kind === 'user' || entry.kind === 'notice')) {
      rows.push(open);
      open = undefined;
    }
    rows.push(entry);
    const checkpoint = byCall.get(entry.id);
    if (!checkpoint) continue;
    open ??= { kind: 'turn', id: checkpoint.turnId, checkpoints: [] };
    open.checkpoints.push(checkpoint);
  }
  return open && !running ? [...rows, open] : rows;
}

/** Each turn that changed files, by its number and the message that began it. */
export function titleTurns(entries: Entry[], checkpoints: CheckpointSummary[]): Map<string, string> {
  const titles = new Map<string, string>();
  let [number, message] = [1, ''];
  for (const row of withTurnEnds(entries, checkpoints, false)) {
    if (row.kind === 'user') message = row.text.slice(0, TITLE_CHARS);
    if (row.kind === 'turn') titles.set(row.id, `${number++}. ${message}`);
  }
  return titles;
}
