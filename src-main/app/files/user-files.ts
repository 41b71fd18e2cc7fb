import { isAbsolute } from 'node:path';
import { messageOf } from '#main/common/errors.ts';
import { offloadTo } from '#main/common/offload.ts';
import { size } from '#main/common/words.ts';
import { renameEntry } from '#main/workspace/entries.ts';
import { bestMatches } from '#main/workspace/find.ts';
import { locate, type Location } from '#main/workspace/locate.ts';
import { expectType, makeFolder, readWhole, type FileContent } from '#main/workspace/open.ts';
import workerPath from '#main/workspace/pane.worker.ts?modulePath';
import { below, fold, isInside } from '#main/workspace/paths.ts';
import { diffFile } from '#main/workspace/text.ts';
import { writeWhole } from '#main/workspace/write.ts';
import type { FileDiff } from '#preload/calls.ts';
import type { EditedFile, FileBody, FileMatch, FileView, Listing } from '#preload/files.ts';

const MAX_TEXT_BYTES = 4 * 2 ** 20;
const MAX_IMAGE_BYTES = 16 * 2 ** 20;
const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i;

const offload = offloadTo<typeof import('#main/workspace/pane.worker.ts')>(workerPath);

async function versionOf(bytes: Uint8Array): Promise<string> {
  return Buffer.from(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>)).toString('hex');
}

async function bodyOf({ path, size: length }: Location, bytes: Buffer): Promise<FileBody> {
  // A copy: a small Buffer shares its memory with others, all of which would be sent along.
  if (IMAGE.test(path)) return { kind: 'image', bytes: new Uint8Array(bytes) };
  const text = await offload('textOf', bytes);
  return text
    ? { kind: 'text', ...text }
    : { kind: 'unshown', reason: `This is a binary file of ${size(length)}.` };
}

/** A workspace's files as the user works on them. No level or rule applies, only the workspace's bounds. */
export class UserFiles {
  readonly #workspace: string;
  /** Sluice's home, unless the workspace is a part of it, as the scratch folder is. */
  readonly #closed: string | undefined;

  constructor(workspace: string, home: string) {
    this.#workspace = workspace;
    this.#closed = workspace !== home && isInside(home, workspace) ? undefined : home;
  }

  locate(spelt: string, follow = true): Location {
    // Here "~" is a name like any other, not the user's home.
    const location = locate(this.#workspace, spelt.replace(/^~/, './~'), { follow });
    if (!isInside(this.#workspace, location.path)) {
      const how = isAbsolute(spelt) ? 'is' : 'leads';
      throw new Error(`${spelt} ${how} outside the workspace. Open the folder that holds it.`);
    }
    if (this.#closed && isInside(fold(this.#closed), fold(location.path)))
      throw new Error(`${spelt} is in Sluice’s home, which the code pane leaves alone.`);
    return location;
  }

  /** An entry itself, to be moved or removed with all that it holds. */
  locateMovable(spelt: string): Location {
    const entry = this.locate(spelt, false);
    if (entry.type === 'missing') throw new Error(`${spelt} no longer exists.`);
    if (entry.path === this.#workspace) throw new Error('The workspace itself cannot be moved from here.');
    if (this.#closed && isInside(fold(entry.path), fold(this.#closed)))
      throw new Error(`${spelt} holds Sluice’s home, which the code pane leaves alone.`);
    return entry;
  }

  isFile(spelt: string): boolean {
    try {
      return this.locate(spelt).type === 'file';
    } catch {
      return false;
    }
  }

  async list(spelt: string): Promise<Listing> {
    const folder = this.locate(spelt);
    await expectType(folder, 'folder');
    return offload('list', folder.path);
  }

  find(query: string): Promise<FileMatch[]> {
    const closed = this.#closed;
    if (closed === this.#workspace) return Promise.resolve([]);
    const except = closed && isInside(this.#workspace, closed) ? below(this.#workspace, closed) : undefined;
    return bestMatches(this.#workspace, query, except);
  }

  async read(spelt: string, known?: string | null): Promise<FileView> {
    const file = this.locate(spelt);
    const path = file.shown;
    if (file.type === 'missing') return { path, version: null, body: { kind: 'missing' } };
    const limit = IMAGE.test(path) ? MAX_IMAGE_BYTES : MAX_TEXT_BYTES;
    if (file.size > limit) {
      const reason = `This file is ${size(file.size)}, and the limit here is ${size(limit)}.`;
      return { path, version: `${file.size} bytes`, body: { kind: 'unshown', reason } };
    }
    const { bytes } = await readWhole(file, limit);
    const version = await versionOf(bytes);
    return { path, version, body: version === known ? undefined : await bodyOf(file, bytes) };
  }

  async save({ path, text, version }: EditedFile): Promise<string | null> {
    const file = this.locate(path);
    const before = await this.#content(file);
    if ((before ? await versionOf(before.bytes) : null) !== version) return null;
    const bytes = await offload('bytesOf', { before: before?.bytes, text }).catch((error: unknown) => {
      throw new Error(`Nothing was saved: ${messageOf(error)}.`);
    });
    await writeWhole(file.path, bytes, before);
    return versionOf(bytes);
  }

  async compare(path: string, text: string): Promise<FileDiff> {
    const before = (await this.#content(this.locate(path)))?.bytes;
    return diffFile({ path, before, after: Buffer.from(await offload('bytesOf', { before, text })) });
  }

  async create(spelt: string, folder: boolean): Promise<string> {
    const { path, shown, type } = this.locate(spelt, false);
    if (type !== 'missing') throw new Error(`${shown} already exists. Choose another name.`);
    await (folder ? makeFolder(path) : writeWhole(path, new Uint8Array(), undefined));
    return shown;
  }

  async rename(from: string, to: string): Promise<string> {
    const [source, target] = [this.locateMovable(from), this.locate(to, false)];
    if (target.type !== 'missing' && fold(target.path) !== fold(source.path))
      throw new Error(`${target.shown} already exists. Choose another name.`);
    if (target.path !== source.path && isInside(source.path, target.path))
      throw new Error(`${source.shown} cannot be moved into itself.`);
    await renameEntry(source.path, target.path);
    return target.shown;
  }

  async #content(file: Location): Promise<FileContent | undefined> {
    return file.type === 'missing' ? undefined : readWhole(file, MAX_IMAGE_BYTES);
  }
}
