// What the strip says of a command, besides the line itself.
import type { ReactNode } from 'react';
import type { CommandPreview } from '#preload/calls.ts';
import { Literal } from '#renderer/ui/Literal.tsx';

const NOT_SANDBOXED = 'not sandboxed';

const HINTS: Record<string, string> = {
  sandboxed: 'It can write only to the workspace and its own temporary folders.',
  'no network': 'It reaches only hosts that you allow. Any other asks when it connects.',
  [NOT_SANDBOXED]: 'It can do all that you can, on this machine and on the network.',
  background: 'It goes on after the call. The Commands tab shows and stops it.',
};

export function traitsOf({ sandboxed, background }: CommandPreview): string[] {
  return [
    ...(sandboxed ? ['sandboxed', 'no network'] : [NOT_SANDBOXED]),
    ...(background ? ['background'] : []),
  ];
}

export function undoCover({ sandboxed, background }: CommandPreview): string {
  if (background) return 'what it does in the background cannot be undone';
  const beyond = sandboxed ? '.git or' : 'anything outside it, .git or';
  return `undo covers the workspace’s files, but not ${beyond} large ignored folders`;
}

export function CommandChips({ command }: { command: CommandPreview }): ReactNode {
  return (
    <span className="traits">
      {traitsOf(command).map((trait) => (
        <span key={trait} className={trait === NOT_SANDBOXED ? 'chip bad' : 'chip'} title={HINTS[trait]}>
          {trait}
        </span>
      ))}
    </span>
  );
}

/** Of a line that holds several commands, the ones that are the reason for asking. */
export function CommandParts({ command: { parts } }: { command: CommandPreview }): ReactNode {
  if (parts.length < 2) return null;
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
    <ul className="command-parts" aria-label="Its parts" tabIndex={0}>
      {parts.map(({ text, verdict, label }, index) => (
        <li key={index} data-verdict={verdict}>
          <code className="grow">
            <Literal>{text}</Literal>
          </code>
          {verdict === 'allow' ? (
            <span className="accent truncate">
              <Literal>{label.startsWith('rule') ? `allowed by ${label}` : `allowed: ${label}`}</Literal>
            </span>
          ) : (
            <span>needs approval</span>
          )}
        </li>
      ))}
    </ul>
  );
}
