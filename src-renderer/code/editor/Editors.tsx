import './editor.css';
import { PanelLeft, X } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { focusComposer } from '#renderer/state/drafts.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { isInOverlay } from '#renderer/ui/focus.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Modal } from '#renderer/ui/Modal.tsx';
import { useKeydown } from '#renderer/ui/use-keydown.ts';
import { usePane } from '../pane.ts';
import { nameOf } from '../paths.ts';
import { closeDocument, useDocuments } from './documents.ts';
import { DocumentView } from './DocumentView.tsx';
import type { OpenDocument } from './open-document.ts';

function activate(path: string): void {
  useDocuments.setState({ active: path, focus: {} });
}

function close(file: OpenDocument): void {
  closeDocument(file);
  if (useDocuments.getState().active) return;
  const tree = document.querySelector<HTMLElement>('[role="tree"]');
  if (tree) tree.focus();
  else focusComposer();
}

interface TabProps {
  file: OpenDocument;
  path: string;
  active: boolean;
  onClose: () => void;
}

function FileTab({ file, path, active, onClose }: TabProps): ReactNode {
  const dirty = useStore(file.state, (state) => state.dirty);
  const deleted = useStore(file.state, ({ outside, body }) =>
    outside ? !outside.version : body?.kind === 'missing',
  );
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (active) item.current?.scrollIntoView({ inline: 'nearest', block: 'nearest' });
  }, [active]);
  const name = nameOf(path);
  return (
    <li ref={item} className="closable-tab file-tab" data-dirty={dirty} data-deleted={deleted}>
      <button
        type="button"
        title={path}
        aria-label={[name, dirty && 'unsaved', deleted && 'deleted'].filter(Boolean).join(', ')}
        aria-current={active}
        onClick={() => activate(path)}
        onAuxClick={({ button }) => button === 1 && onClose()}
      >
        <Literal>{name}</Literal>
      </button>
      <IconButton icon={X} label={`Close ${name}`} onClick={onClose} />
    </li>
  );
}

function AskToSave({ file, onDone }: { file: OpenDocument; onDone: () => void }): ReactNode {
  async function save(): Promise<void> {
    onDone();
    // A save that did not go through says why in its tab.
    if (await file.save()) close(file);
    else activate(file.path);
  }
  return (
    <Modal label="Save your changes?" className="confirm" onClose={onDone}>
      <h2>Save your changes?</h2>
      <p className="muted">
        <Literal>{file.path}</Literal> has text that is not saved.
      </p>
      <div className="row end">
        <Button onClick={onDone}>Keep editing</Button>
        <Button
          onClick={() => {
            onDone();
            close(file);
          }}
        >
          Discard
        </Button>
        <Button look="primary" onClick={() => void save()}>
          Save
        </Button>
      </div>
    </Modal>
  );
}

export function Editors(): ReactNode {
  const { documents, active } = useDocuments();
  const treeHidden = usePane((pane) => pane.treeHidden);
  const [closing, setClosing] = useState<OpenDocument>();
  const index = documents.findIndex(({ path }) => path === active);
  const current = documents[index];
  const askToClose = (file: OpenDocument): void =>
    file.state.getState().dirty ? setClosing(file) : close(file);

  useKeydown(window, (event) => {
    if (!current || !(event.ctrlKey || event.metaKey) || event.altKey || isInOverlay(event.target)) return;
    const step = event.shiftKey ? -1 : 1;
    const keys: Record<string, (() => void) | undefined> = {
      s: () => void current.save(),
      w: () => askToClose(current),
      tab: () => activate(documents.at((index + step) % documents.length)?.path ?? current.path),
    };
    const act = keys[event.key.toLowerCase()];
    if (act) event.preventDefault();
    act?.();
  });

  return (
    <div className="editors">
      <div className="file-tabs row">
        <IconButton
          icon={PanelLeft}
          label={treeHidden ? 'Show the tree' : 'Hide the tree'}
          onClick={() => usePane.setState({ treeHidden: !treeHidden })}
        />
        <ul className="grow" aria-label="Open files">
          {documents.map((file) => (
            <FileTab
              key={file.path}
              file={file}
              path={file.path}
              active={file === current}
              onClose={() => askToClose(file)}
            />
          ))}
        </ul>
      </div>
      {current && <DocumentView key={current.path} file={current} />}
      {closing && <AskToSave file={closing} onDone={() => setClosing(undefined)} />}
    </div>
  );
}
