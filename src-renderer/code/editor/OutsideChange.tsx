import { CircleAlert } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { previewLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { request } from '#renderer/state/bridge.ts';
import { useRequest } from '#renderer/state/use-request.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Failure, Loading } from '#renderer/ui/Status.tsx';
import type { OpenDocument } from './open-document.ts';
import type { TextEditor } from './text-editor.ts';

interface Props {
  file: OpenDocument;
  editor: TextEditor;
  outside: { version: string | null };
}

function Difference({ file, editor, outside }: Props): ReactNode {
  const pauses = useStore(file.state, (state) => state.pauses);
  const { value, error, reload } = useRequest(
    () => request('files.compare', { path: file.path, text: editor.text }),
    `${outside.version} ${pauses}`,
  );
  const lines = useMemo(() => previewLines(value && { kind: 'diff', files: [value] }), [value]);
  if (error) return <Failure message={error} onRetry={reload} />;
  return value ? (
    <Lines label="From the file on disk to your text" lines={lines} />
  ) : (
    <Loading>Comparing…</Loading>
  );
}

/** The choice between the editor's text and what became of the file. */
export function OutsideChange(props: Props): ReactNode {
  const { file, editor, outside } = props;
  const deleted = outside.version === null;
  const thenType = (action: () => Promise<unknown>) => (): void => {
    editor.focus();
    void action();
  };
  return (
    <section className="outside-change" aria-label="Outside change">
      <div className="row">
        <CircleAlert className="bad" />
        <div className="grow" role="alert">
          <strong>{deleted ? 'This file was deleted' : 'This file changed on disk'}</strong>
          <small>
            {deleted ? 'Its text is still here.' : 'Lines with − are on disk; those with + are yours.'}
          </small>
        </div>
        <div className="row">
          {!deleted && (
            <Button small onClick={thenType(() => file.reload())}>
              Discard mine
            </Button>
          )}
          <Button small onClick={thenType(() => file.save(outside))}>
            {deleted ? 'Save it again' : 'Overwrite with mine'}
          </Button>
        </div>
      </div>
      {!deleted && <Difference {...props} />}
    </section>
  );
}
