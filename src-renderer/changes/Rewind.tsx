import { LoaderCircle, Redo2, Undo2 } from 'lucide-react';
import { useState, useTransition, type MouseEvent, type ReactNode } from 'react';
import type { ChangeSelection, UndoConflict, UndoRequest } from '#preload/changes.ts';
import { request } from '#renderer/state/bridge.ts';
import { attempt, showToast } from '#renderer/state/toasts.ts';
import { useActiveChat } from '#renderer/state/view.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { plural } from '#renderer/ui/format.ts';
import { onDemand } from '#renderer/ui/on-demand.tsx';

const ConflictDialog = onDemand(async () => (await import('./ConflictDialog.tsx')).ConflictDialog);

type Direction = UndoRequest['direction'];

interface RewindProps {
  selection: ChangeSelection;
  /** How many changes the selection holds, and how many of them are undone. */
  total: number;
  undone: number;
  labels: Record<Direction, string>;
  iconOnly?: boolean;
}

function RewindButton({
  selection,
  direction,
  labels,
  iconOnly,
}: RewindProps & { direction: Direction }): ReactNode {
  const running = useActiveChat()?.running ?? false;
  const [conflicts, setConflicts] = useState<UndoConflict[]>([]);
  const [busy, start] = useTransition();

  async function rewind(onConflict: UndoRequest['onConflict']): Promise<void> {
    const { conflicts: left } = await request('changes.apply', { selection, direction, onConflict });
    if (onConflict === 'stop') setConflicts(left);
    else if (onConflict === 'overwrite' && left.length > 0)
      showToast({ tone: 'error', text: `${plural(left.length, 'file')} could not be overwritten.` });
  }

  function choose(onConflict: UndoRequest['onConflict']): void {
    setConflicts([]);
    if (busy) return;
    start(async () => {
      await attempt(rewind(onConflict));
    });
  }

  const button = {
    icon: busy ? LoaderCircle : direction === 'undo' ? Undo2 : Redo2,
    disabled: running,
    'aria-busy': busy,
    // A double click would undo, and then press the redo that took its place.
    onClick: ({ detail }: MouseEvent) => detail < 2 && choose('stop'),
    ...(running && { title: 'Stop the turn, or wait for it to end' }),
  };
  return (
    <>
      {iconOnly ? (
        <IconButton label={labels[direction]} {...button} />
      ) : (
        <Button small {...button}>
          {labels[direction]}
        </Button>
      )}
      {conflicts.length > 0 && (
        <ConflictDialog
          direction={direction}
          conflicts={conflicts}
          onChoose={choose}
          onClose={() => setConflicts([])}
        />
      )}
    </>
  );
}

/** Undo, redo, or both for what is partly undone. The one turns into the other, so the focus stays on it. */
export function Rewind(props: RewindProps): ReactNode {
  const { total, undone } = props;
  return (
    <>
      {undone > 0 && undone < total && <RewindButton {...props} direction="redo" />}
      <RewindButton {...props} direction={undone < total ? 'undo' : 'redo'} />
    </>
  );
}
