// The code pane's heavy work. A thread of its own, so that a click never waits behind a search.
import { readdirSync, statSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import type { Listing } from '#preload/files.ts';
import { fromEditor, toEditor } from './edited-text.ts';
import { enter, ignoresAround, isIgnored, readPatterns } from './ignores.ts';

const byName = new Intl.Collator('en', { numeric: true }).compare;

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function leadsToFolder(entry: Dirent): boolean {
  try {
    return (entry.isSymbolicLink() ? statSync(join(entry.parentPath, entry.name)) : entry).isDirectory();
  } catch {
    return false;
  }
}

export function list(folder: string): Listing {
  const ignores = enter(ignoresAround(folder), folder, readPatterns(folder));
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== '.git')
    .map((entry) => ({ entry, kind: leadsToFolder(entry) ? 'd' : 'f' }))
    .sort((a, b) => byName(a.kind, b.kind) || byName(a.entry.name, b.entry.name))
    .map(({ entry, kind }) => {
      const ignored = isIgnored(ignores, join(folder, entry.name), entry.isDirectory());
      return (ignored ? kind.toUpperCase() : kind) + entry.name;
    })
    .join('\0');
}

export function textOf(bytes: Uint8Array): ReturnType<typeof toEditor> {
  return toEditor(asBuffer(bytes));
}

export function bytesOf({ before, text }: { before: Uint8Array | undefined; text: string }): Uint8Array {
  return fromEditor(before && asBuffer(before), text);
}
