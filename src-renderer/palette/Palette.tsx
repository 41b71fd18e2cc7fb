import { Command } from 'cmdk';
import { useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useApp } from '#renderer/state/app.ts';
import { openChat, useActiveChat, useView } from '#renderer/state/view.ts';
import { Key } from '#renderer/ui/Button.tsx';
import { matches } from '#renderer/ui/matches.ts';
import { Modal } from '#renderer/ui/Modal.tsx';
import { Empty } from '#renderer/ui/Status.tsx';
import { autofocus } from './autofocus.ts';
import { commandsFor, type PaletteCommand } from './commands.ts';

const MOST_CHATS = 20;

function close(): void {
  useView.setState({ paletteOpen: false });
}

function Group({ heading, commands }: { heading: string; commands: PaletteCommand[] }): ReactNode {
  if (commands.length === 0) return null;
  return (
    <Command.Group heading={heading}>
      {commands.map(({ id, title, keys, run }) => (
        <Command.Item
          key={id ?? title}
          className="option"
          value={id ?? title}
          onSelect={() => {
            // Nothing behind an open dialog can take the focus.
            flushSync(close);
            run();
          }}
        >
          <span className="grow truncate">{title}</span>
          {keys && <Key>{keys}</Key>}
        </Command.Item>
      ))}
    </Command.Group>
  );
}

export function Palette(): ReactNode {
  const [query, setQuery] = useState('');
  const commands = commandsFor(useActiveChat()).filter(({ title }) => matches(query, title));
  const chats = useApp((app) => app.chats)
    .filter(({ title }) => matches(query, title))
    .slice(0, MOST_CHATS)
    .map(({ id, title }) => ({ id, title, run: () => openChat(id) }));
  return (
    <Modal label="Commands" className="palette" onClose={close}>
      <Command
        className="command"
        label="Find a command or a chat"
        shouldFilter={false}
        vimBindings={false}
        loop
      >
        <Command.Input
          ref={autofocus}
          placeholder="Find a command or a chat"
          value={query}
          onValueChange={setQuery}
        />
        <Command.List label="Results">
          <Group heading="Commands" commands={commands} />
          <Group heading="Chats" commands={chats} />
        </Command.List>
        {commands.length + chats.length === 0 && <Empty>Nothing matches.</Empty>}
      </Command>
    </Modal>
  );
}
