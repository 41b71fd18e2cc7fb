import { useState, type ReactNode } from 'react';
import { Button } from '#renderer/ui/Button.tsx';
import { focusOnMount } from '#renderer/ui/fields.tsx';

interface NoteFormProps {
  ready: boolean;
  onSend: (note: string | undefined) => void;
  onClose: () => void;
}

export function NoteForm({ ready, onSend, onClose }: NoteFormProps): ReactNode {
  const [note, setNote] = useState('');
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        onSend(note.trim() || undefined);
      }}
    >
      <input
        ref={focusOnMount}
        className="input grow"
        aria-label="Note to the model"
        placeholder="Tell the model what to do instead"
        value={note}
        onChange={(event) => setNote(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
          event.preventDefault();
          onClose();
        }}
      />
      <Button type="submit" aria-disabled={!ready}>
        Send the note
      </Button>
    </form>
  );
}
