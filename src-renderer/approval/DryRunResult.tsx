import { ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { FileDiff } from '#preload/calls.ts';
import type { DryRun } from '#preload/shell.ts';
import { previewLines, textLines, type Line } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { plural } from '#renderer/ui/format.ts';
import { Literal } from '#renderer/ui/Literal.tsx';
import { Failure, Loading } from '#renderer/ui/Status.tsx';
import type { DryRunState } from './use-dry-run.ts';

/** With more files than this, the list matters more than any one diff. */
const MOST_OPENED = 3;
const MOST_LINES_OPENED = 12;

/** In the order shown: what would be lost comes first. */
const CHANGES = [
  { change: 'delete', word: 'delete', look: 'bad' },
  { change: 'modify', word: 'change', look: 'accent' },
  { change: 'create', word: 'create', look: 'good' },
] as const;

interface EntryProps {
  label: string;
  lines: Line[];
  opened: boolean;
  children: ReactNode;
}

function Entry({ label, lines, opened, children }: EntryProps): ReactNode {
  const [open, setOpen] = useState(opened);
  if (lines.length === 0) return <div className="dry-entry row">{children}</div>;
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="row">
        <ChevronRight className="muted" />
        {children}
      </summary>
      {open && <Lines label={label} lines={lines} />}
    </details>
  );
}

function FileEntry({
  file,
  few,
  children,
}: {
  file: FileDiff;
  few: boolean;
  children: ReactNode;
}): ReactNode {
  const { path, added, removed, remark } = file;
  const lines = useMemo(
    () => previewLines({ kind: 'diff', files: [{ ...file, remark: undefined }] }),
    [file],
  );
  return (
    <Entry label={`Changes to ${path}`} lines={lines} opened={few && lines.length <= MOST_LINES_OPENED}>
      {children}
      <code className="grow">
        <Literal>{path}</Literal>
      </code>
      {remark && <span className="muted">{remark}</span>}
      {added + removed > 0 && (
        <span className="diff-counts">
          <span className="good">+{added}</span> <span className="bad">−{removed}</span>
        </span>
      )}
    </Entry>
  );
}

function Findings({ result: { exitCode, output, files } }: { result: DryRun }): ReactNode {
  const lines = useMemo(() => textLines(output), [output]);
  return (
    <>
      {CHANGES.flatMap(({ change, word, look }) =>
        files
          .filter((file) => file.change === change)
          .map((file) => (
            <FileEntry key={`${change} ${file.path}`} file={file} few={files.length <= MOST_OPENED}>
              <span className={`dry-change ${look}`}>{word}</span>
            </FileEntry>
          )),
      )}
      {lines.length > 0 && (
        <Entry label="Output of the dry run" lines={lines} opened={exitCode !== 0 || files.length === 0}>
          Output <span className="muted">{plural(lines.length, 'line')}</span>
        </Entry>
      )}
    </>
  );
}

function Summary({ result: { exitCode, files, total } }: { result: DryRun }): ReactNode {
  const folders = files.some(({ path }) => path.endsWith('/'));
  const changes = files.length === 0 ? 'nothing' : total === 0 ? 'only folders' : plural(total, 'file');
  return (
    <output className="status-line">
      <span>
        Dry run:{' '}
        <strong className={exitCode === 0 ? undefined : 'bad'}>
          {exitCode === null ? 'timed out' : `exit ${exitCode}`}
        </strong>
        , would change {changes}
        {!folders && total > files.length && ` (${files.length} listed)`}.
        {exitCode !== 0 && ' It had no network, so the real run may get further.'}
      </span>
    </output>
  );
}

export function DryRunResult({ state }: { state: DryRunState }): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
    <section className="dry-run" aria-label="Dry run" tabIndex={0}>
      {state.status === 'running' && <Loading>Running on a throw-away copy. Answering ends it.</Loading>}
      {state.status === 'failed' && (
        <Failure
          message={`The dry run failed, and changed nothing. Press D to try again. ${state.message}`}
        />
      )}
      {state.status === 'done' && (
        <>
          <Summary result={state.result} />
          <Findings result={state.result} />
        </>
      )}
    </section>
  );
}
