import { FileQuestion } from 'lucide-react';
import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { shortcut } from '#renderer/state/app.ts';
import { Button, Key } from '#renderer/ui/Button.tsx';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Failure } from '#renderer/ui/Status.tsx';
import { useDocuments } from './documents.ts';
import { ImageView } from './ImageView.tsx';
import type { OpenDocument } from './open-document.ts';
import { OutsideChange } from './OutsideChange.tsx';
import type { TextEditor } from './text-editor.ts';

function Editor({ editor }: { editor: TextEditor }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (host.current ? editor.show(host.current) : undefined), [editor]);
  return <div ref={host} className="editor" />;
}

export function DocumentView({ file }: { file: OpenDocument }): ReactNode {
  const { body, editor, dirty, outside, error } = useStore(file.state);
  const focus = useDocuments((state) => state.focus);
  useEffect(() => {
    if (!focus) return;
    editor?.focus(focus.line);
    useDocuments.setState({ focus: undefined });
  }, [editor, focus]);

  function content(): ReactNode {
    if (editor) return <Editor editor={editor} />;
    if (body?.kind === 'image') return <ImageView path={file.path} bytes={body.bytes} />;
    return (
      <div className="centered muted unshown">
        <FileQuestion />
        <p>
          {body?.kind === 'unshown' ? `${body.reason} Open it in another program.` : 'This file was deleted.'}
        </p>
      </div>
    );
  }

  return (
    <>
      {error && <Failure message={error} />}
      {outside && editor && <OutsideChange file={file} editor={editor} outside={outside} />}
      {content()}
      <div className="editor-status row">
        <span className="grow truncate">
          <Literal>{file.path}</Literal>
        </span>
        {body?.kind === 'text' && body.format.join(' · ')}
        {dirty && !outside && (
          <Button look="quiet" small onClick={() => void file.save()}>
            Save <Key>{shortcut('S')}</Key>
          </Button>
        )}
      </div>
    </>
  );
}
