import { join } from 'node:path';
import { shell } from 'electron';
import * as z from 'zod';
import { messageOf } from '#main/common/errors.ts';
import { repositoryOf } from '#main/workspace/repository.ts';
import type { FilesEvent } from '#preload/files.ts';
import { branchOf, marksIn } from '../files/git.ts';
import { Unsaved } from '../files/unsaved.ts';
import { UserFiles } from '../files/user-files.ts';
import { FolderWatches, MAX_WATCHES } from '../files/watches.ts';
import { plainRoute, route, type Routes } from '../route.ts';
import type { Scope } from './scope.ts';

const path = z.string().min(1).max(4096);
const text = z
  .string()
  .max(16 * 2 ** 20, 'The text is too long to save. The limit is 16 million characters.');
const version = z.string().max(64).nullable();

export function fileRoutes(
  { core, window, workspace }: Scope,
  send: (event: FilesEvent) => void,
): Routes<'files' | 'projects'> {
  const files = (): UserFiles => new UserFiles(workspace.path, core.store.home);
  const unsaved = new Unsaved(window);
  const watches = new FolderWatches((folders) => send({ type: 'files', folders }));
  workspace.changed.on(() => send({ type: 'files' }));
  window.on('focus', () => send({ type: 'files' }));
  core.checkpoints.changed.on((origin) => origin.workspace === workspace.path && send({ type: 'files' }));

  function watch(folders: string[]): boolean {
    const repository = repositoryOf(workspace.path) ?? workspace.path;
    // Commits, staging and checkouts all leave their trace in git's own folder.
    const wanted: [string, string][] = folders.length > 0 ? [['.git', join(repository, '.git')]] : [];
    for (const name of folders) {
      if (wanted.length > MAX_WATCHES) break;
      try {
        wanted.push([name, files().locate(name).path]);
      } catch {
        // Listing that folder fails too, and says why.
      }
    }
    return watches.set(wanted);
  }

  async function trash(spelt: string): Promise<void> {
    await shell.trashItem(files().locateMovable(spelt).path).catch((error: unknown) => {
      throw new Error(
        `${spelt} is still there, since the system’s trash did not take it: ${messageOf(error)}`,
      );
    });
  }

  return {
    'projects.recent': plainRoute(() =>
      core.store.projects.recent().filter((each) => each !== workspace.path),
    ),
    'files.list': route({ path }, (folder) => files().list(folder.path)),
    'files.watch': route({ folders: z.array(path) }, ({ folders }) => watch(folders)),
    'files.branch': plainRoute(() => branchOf(workspace.path)),
    'files.marks': plainRoute(() => marksIn(workspace.path)),
    'files.find': route({ query: z.string().max(256) }, ({ query }) => files().find(query)),
    'files.exist': route({ paths: z.array(path).max(100) }, ({ paths }) =>
      paths.map((each) => files().isFile(each)),
    ),
    'files.read': route({ path, known: version.optional() }, (file) => files().read(file.path, file.known)),
    'files.save': route({ path, text, version }, (file) => files().save(file)),
    'files.compare': route({ path, text }, (file) => files().compare(file.path, file.text)),
    'files.hold': route(
      { workspace: path, path, edited: z.strictObject({ text: z.string(), version }).optional() },
      (file) => unsaved.hold(file.workspace, file.path, file.edited),
    ),
    'files.held': plainRoute(() => unsaved.heldIn(workspace.path)),
    'files.create': route({ path, folder: z.boolean() }, (entry) => files().create(entry.path, entry.folder)),
    'files.rename': route({ from: path, to: path }, ({ from, to }) => files().rename(from, to)),
    'files.trash': route({ path }, (entry) => trash(entry.path)),
  };
}
