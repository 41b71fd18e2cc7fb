import './commands.css';
import { Check, CircleAlert, Square, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { BackgroundCommand } from '#preload/shell.ts';
import { textLines } from '#renderer/preview/lines.ts';
import { Lines } from '#renderer/preview/Lines.tsx';
import { Log } from '#renderer/preview/Log.tsx';
import { request } from '#renderer/state/bridge.ts';
import { attempt } from '#renderer/state/toasts.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Empty, Failure, Loading, Spinner } from '#renderer/ui/Status.tsx';
import { useBackground } from './background.ts';
import { CommandLine } from './CommandLine.tsx';
import { useLog } from './use-log.ts';

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

function stateOf({ status, exitCode }: BackgroundCommand): { mark: ReactNode; word: string; look: string } {
  if (status === 'running') return { mark: <Spinner />, word: 'Running', look: 'muted' };
  if (status === 'stopped') return { mark: <X />, word: 'Stopped', look: 'muted' };
  const word = `exit ${exitCode}`;
  return exitCode ? { mark: <CircleAlert />, word, look: 'bad' } : { mark: <Check />, word, look: 'muted' };
}

function Row({
  command,
  shown,
  onShow,
}: {
  command: BackgroundCommand;
  shown: boolean;
  onShow: () => void;
}): ReactNode {
  const { mark, word, look } = stateOf(command);
  return (
    <li>
      <button type="button" className="row" aria-current={shown} onClick={onShow}>
        <span className={`row ${look}`}>{mark}</span>
        <span className="grow row">
          <CommandLine>{command.command}</CommandLine>
        </span>
        <span className={look}>{word}</span>
      </button>
    </li>
  );
}

function Detail({ command }: { command: BackgroundCommand }): ReactNode {
  const { id, status, sandboxed, startedAt } = command;
  const { log, error } = useLog(command);
  return (
    <>
      <div className="command-bar row">
        <span className="grow truncate muted">
          {id} · started {TIME.format(startedAt)}
        </span>
        <span className={sandboxed ? 'chip' : 'chip bad'}>{sandboxed ? 'sandboxed' : 'not sandboxed'}</span>
        {status === 'running' && (
          <Button
            small
            icon={Square}
            aria-label={`Stop ${id}`}
            onClick={() => void attempt(request('shell.stop', { id }))}
          >
            Stop
          </Button>
        )}
      </div>
      <Lines label="Command" lines={textLines(command.command)} />
      {error && <Failure message={error} />}
      {log?.bytes === 0 && <Empty>{status === 'running' ? 'No output yet.' : 'It printed nothing.'}</Empty>}
      {log?.text && (
        <Log label={`Output of ${id}`}>{`${log.isCut ? '[earlier output left out]\n' : ''}${log.text}`}</Log>
      )}
    </>
  );
}

export function CommandsView(): ReactNode {
  const { value, error, reload } = useBackground();
  const [chosen, choose] = useState<string>();
  if (error) return <Failure message={error} onRetry={reload} />;
  if (!value) return <Loading>Loading…</Loading>;
  const shown = value.find(({ id }) => id === chosen) ?? value.at(-1);
  if (!shown) return <Empty>Commands that the model leaves running, such as a dev server, show here.</Empty>;
  return (
    <>
      <ul className="commands" aria-label="Background commands">
        {value.toReversed().map((command) => (
          <Row
            key={command.id}
            command={command}
            shown={command === shown}
            onShow={() => choose(command.id)}
          />
        ))}
      </ul>
      <section className="command-detail" aria-label="Command">
        <Detail key={shown.id} command={shown} />
      </section>
    </>
  );
}
