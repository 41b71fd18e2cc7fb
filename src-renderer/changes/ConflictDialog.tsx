import './changes.css';
import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { UndoConflict, UndoRequest } from '#preload/changes.ts';
import { previewLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { plural } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Modal } from '#renderer/ui/Modal.tsx';

const MOST_LISTED = 200;

interface ConflictProps {
  direction: UndoRequest['direction'];
  conflicts: UndoConflict[];
  onChoose: (choice: 'skip' | 'overwrite') => void;
  onClose: () => void;
}

function Conflict({ shown, reason, overwritable, diff }: UndoConflict): ReactNode {
  return (
    <li>
      <p>
        <code>
          <Literal>{shown}</Literal>
        </code>{' '}
        <span className="muted">
          {reason}
          {!overwritable && ', and cannot be overwritten'}
        </span>
      </p>
      {diff && (
        <Lines
          label={`What overwriting ${shown} would do`}
          lines={previewLines({ kind: 'diff', files: [diff] })}
        />
      )}
    </li>
  );
}

export function ConflictDialog({ direction, conflicts, onChoose, onClose }: ConflictProps): ReactNode {
  const one = conflicts.length === 1;
  const title = `${plural(conflicts.length, 'file')} ${one ? 'is' : 'are'} in conflict`;
  const overwritable = conflicts.some((conflict) => conflict.overwritable);
  // Outside the row that opened it, whose styles and clicks are not its own.
  return createPortal(
    <Modal label={title} className="conflicts" onClose={onClose}>
      <h2>{title}</h2>
      <p className="muted">
        Nothing has been {direction === 'undo' ? 'undone' : 'redone'} yet. You can leave {one ? 'it' : 'them'}{' '}
        and {direction} the rest
        {overwritable &&
          `, or overwrite as shown. ${direction === 'undo' ? 'Redo' : 'Undo'} brings back what was overwritten`}
        .
      </p>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it */}
      <ul className="card" tabIndex={0} aria-label="Files">
        {conflicts.slice(0, MOST_LISTED).map((conflict) => (
          <Conflict key={conflict.path} {...conflict} />
        ))}
        {conflicts.length > MOST_LISTED && (
          <li className="status-line">and {conflicts.length - MOST_LISTED} more</li>
        )}
      </ul>
      <div className="row end">
        {/* React's own autoFocus acts before the dialog opens, and so to no effect. */}
        <Button ref={(button) => button?.setAttribute('autofocus', '')} onClick={onClose}>
          Cancel
        </Button>
        <Button onClick={() => onChoose('skip')}>{one ? 'Leave this file' : 'Leave these files'}</Button>
        {overwritable && (
          <Button look="danger" onClick={() => onChoose('overwrite')}>
            Overwrite
          </Button>
        )}
      </div>
    </Modal>,
    document.body,
  );
}
