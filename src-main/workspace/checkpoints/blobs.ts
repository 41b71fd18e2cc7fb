// File contents by their SHA-256, one file each. Synchronous, since bulk work happens in a worker.
import { hash as digest } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { newId } from '#main/common/ids.ts';
import { peek } from '../locate.ts';

export const blobPath = (store: string, hash: string): string => join(store, hash.slice(0, 1), hash.slice(1));

export function putBlob(store: string, bytes: Uint8Array): string {
  const hash = digest('sha256', bytes);
  const path = blobPath(store, hash);
  if (peek(path)?.size === bytes.length) {
    // A fresh time keeps a sweep in another process from taking it before it is on record.
    utimesSync(path, new Date(), new Date());
    return hash;
  }
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${newId()}`;
  try {
    writeFileSync(draft, bytes, { mode: 0o600 });
    renameSync(draft, path);
  } catch (error) {
    // Half a copy that has filled the disk would leave no room for the record either.
    rmSync(draft, { force: true });
    throw error;
  }
  return hash;
}

export function readBlob(store: string, hash: string): Buffer {
  const path = blobPath(store, hash);
  const bytes = peek(path) && readFileSync(path);
  if (!bytes || digest('sha256', bytes) !== hash) throw new Error('its saved copy is missing or damaged');
  return bytes;
}

export function sweepBlobs({ store, keep, before }: { store: string; keep: string[]; before: number }): void {
  const needed = new Set(keep);
  for (const prefix of peek(store) ? readdirSync(store) : []) {
    for (const name of /^[\da-f]$/.test(prefix) ? readdirSync(join(store, prefix)) : []) {
      const path = join(store, prefix, name);
      if (!needed.has(prefix + name) && (peek(path)?.mtimeMs ?? 0) <= before) rmSync(path, { force: true });
    }
  }
}
