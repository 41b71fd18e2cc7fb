// What the tools that take a whole folder share.
import { join } from 'node:path';
import { count, size } from '#main/common/words.ts';
import { reads, writes, type PathEffect } from '#main/gate/effects.ts';
import type { Plan, Prepared } from '#main/gate/tool.ts';
import { peek, type Location } from '#main/workspace/locate.ts';
import { below, fold, isInside, shownBelow } from '#main/workspace/paths.ts';
import { walkTree } from '#main/workspace/walk.ts';
import type { Preview } from '#preload/calls.ts';

const MAX_LISTED = 2000;

/** "12 files, 48 KB". */
export function measure(entries: readonly Location[]): string {
  const files = entries.filter(({ type }) => type !== 'folder');
  return files.length === 0
    ? count(entries.length, 'empty folder')
    : `${count(files.length, 'file')}, ${size(files.reduce((sum, file) => sum + file.size, 0))}`;
}

export function listPreview(heading: string, entries: readonly Location[]): Preview {
  const names = entries
    .slice(0, MAX_LISTED)
    .map(({ shown, type }) =>
      type === 'folder' ? `${shown}/` : type === 'link' ? `${shown} (the link, not its target)` : shown,
    );
  const more =
    entries.length > MAX_LISTED ? [`and ${count(entries.length - MAX_LISTED, 'more', 'more')}`] : [];
  // A name with a line break must not pass for two.
  return {
    kind: 'text',
    text: [heading, ...names.sort(), ...more].map((line) => line.replaceAll('\n', '\\n')).join('\n'),
  };
}

export interface Transfer extends Plan {
  from: Location;
  to: Location;
}

export interface PreparedTransfer extends Prepared {
  entries: Location[];
  visits: PathEffect[];
  targetOf: (entry: Location) => string;
}

/** For a move or a copy: both ends of every file count, and each counts as read. */
export async function prepareTransfer(
  { from, to, action }: Transfer,
  signal: AbortSignal,
): Promise<PreparedTransfer> {
  const onlyCaseDiffers =
    from.path !== to.path && fold(from.path) === fold(to.path) && peek(from.path)?.ino === peek(to.path)?.ino;
  if (to.type !== 'missing' && !onlyCaseDiffers) {
    const advice =
      to.type === 'folder'
        ? 'Give the whole new path, with the name at its end.'
        : 'Delete it first, or choose another name.';
    throw new Error(`${to.shown} already exists. ${advice}`);
  }
  const { entries, digest } = await walkTree(from, signal);
  if (isInside(from.path, to.path)) throw new Error(`${to.shown} is inside ${from.shown}.`);

  const targetOf = (entry: Location): string => join(to.path, below(from.path, entry.path));
  const visits = entries.flatMap((entry) => {
    const name = below(from.path, entry.path);
    const target = {
      ...to,
      path: targetOf(entry),
      named: join(to.named, name),
      shown: name ? shownBelow(to.shown, name) : to.shown,
      size: entry.size,
    };
    return entry.type === 'file' ? [reads(entry), writes(target)] : [writes(target)];
  });
  const preview = listPreview(`${action.verb} ${measure(entries)} to ${to.shown}:`, entries);
  return { entries, visits, targetOf, preview, basis: digest };
}
