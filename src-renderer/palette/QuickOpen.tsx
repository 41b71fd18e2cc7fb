import { Command } from 'cmdk';
import { useEffect, useState, type ReactNode } from 'react';
import { MatchedPath, useFileMatches } from '#renderer/code/matches.tsx';
import { openFile, usePane } from '#renderer/code/pane.ts';
import { splitLine } from '#renderer/code/paths.ts';
import { Modal } from '#renderer/ui/Modal.tsx';
import { Empty, Failure, Loading } from '#renderer/ui/Status.tsx';
import { autofocus } from './autofocus.ts';

function close(): void {
  usePane.setState({ quickOpen: false });
}

function open(path: string, line: number | undefined): void {
  close();
  openFile(path, line);
}

export function QuickOpen(): ReactNode {
  const [typed, setTyped] = useState('');
  const [moved, setMoved] = useState<string>();
  const { path: query, line } = splitLine(typed.trim().replace(/:$/, ''));
  const { matches, error, fresh } = useFileMatches(query);
  const selected = (matches?.find(({ path }) => path === moved) ?? matches?.[0])?.path;

  // Enter means the best match for what was typed, even if the list has not caught up yet.
  const [entered, setEntered] = useState(false);
  const best = matches?.[0]?.path;
  useEffect(() => {
    if (entered && fresh && best) open(best, line);
  }, [entered, fresh, best, line]);

  return (
    <Modal label="Go to file" className="palette" onClose={close}>
      <Command
        className="command"
        label="Find a file"
        shouldFilter={false}
        vimBindings={false}
        loop
        value={selected ?? ''}
        onValueChange={(path) => fresh && setMoved(path)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || fresh) return;
          event.preventDefault();
          setEntered(true);
        }}
      >
        <Command.Input
          ref={autofocus}
          placeholder="Find a file. Add :12 to go to a line"
          value={typed}
          onValueChange={(text) => {
            setTyped(text);
            setMoved(undefined);
            setEntered(false);
          }}
        />
        <Command.List label="Files" hidden={!matches?.length}>
          {matches?.map((match) => (
            <Command.Item
              key={match.path}
              className="option"
              value={match.path}
              onSelect={() => open(match.path, line)}
            >
              <MatchedPath match={match} />
            </Command.Item>
          ))}
        </Command.List>
        {!matches && <Loading>Listing the files…</Loading>}
        {error ? <Failure message={error} /> : matches?.length === 0 && <Empty>No file matches.</Empty>}
      </Command>
    </Modal>
  );
}
