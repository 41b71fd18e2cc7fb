import { useEffect, useRef, useState, type ReactNode } from 'react';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { Form, TextField } from '#renderer/ui/fields.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Confirm, Modal } from '#renderer/ui/Modal.tsx';
import { followRename } from '../editor/documents.ts';
import { openFile } from '../pane.ts';
import { childOf, nameOf, parentOf, TOP } from '../paths.ts';
import { refreshTree, reveal } from './folders.ts';
import type { Row } from './rows.ts';

export type EntryAction = 'file' | 'folder' | 'rename' | 'trash';

interface Props {
  action: EntryAction;
  /** What to rename or delete, or where to create. */
  row?: Row;
  onClose: () => void;
}

function NameDialog({ action, row, onClose }: Props): ReactNode {
  const from = action === 'rename' ? row?.path : undefined;
  const folder = !row ? TOP : row.isFolder && !from ? row.path : parentOf(row.path);
  const [name, setName] = useState(from ? nameOf(from) : '');
  const field = useRef<HTMLInputElement>(null);
  useEffect(
    () => field.current?.setSelectionRange(0, field.current.value.replace(/(?<=.)\.\w+$/, '').length),
    [],
  );

  async function submit(): Promise<void> {
    const path = childOf(folder, name.trim());
    const made = from
      ? await followRename(from, request('files.rename', { from, to: path }))
      : await request('files.create', { path, folder: action === 'folder' });
    onClose();
    reveal(made);
    refreshTree();
    if (action === 'file') openFile(made);
  }

  const title = from ? 'Rename' : `New ${action}`;
  return (
    <Modal label={title} className="entry-dialog" onClose={onClose}>
      <h2>{title}</h2>
      <Form label={title} verb={from ? 'Rename' : 'Create'} onSubmit={submit} onDiscard={onClose}>
        <TextField
          ref={field}
          label="Name"
          hint={folder === TOP ? 'At the top of the workspace' : `In ${folder}`}
          required
          value={name}
          onChange={setName}
        />
      </Form>
    </Modal>
  );
}

export function EntryDialog(props: Props): ReactNode {
  const { action, row, onClose } = props;
  if (action !== 'trash' || !row) return <NameDialog {...props} />;
  return (
    <Confirm
      title={`Move this ${row.isFolder ? 'folder' : 'file'} to the trash?`}
      verb="Move to trash"
      onClose={onClose}
      onConfirm={() => void attempt(request('files.trash', { path: row.path }).then(() => refreshTree()))}
    >
      You can get <Literal>{row.path}</Literal> back from the system’s trash.
    </Confirm>
  );
}
