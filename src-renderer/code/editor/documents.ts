// The editor's tabs. They outlast the pane, which only shows them.
import { create } from 'zustand';
import type { EditedFile } from '#preload/files.ts';
import { useApp } from '#renderer/state/app.ts';
import { request } from '#renderer/state/bridge.ts';
import { showToast } from '#renderer/state/toasts.ts';
import { plural } from '#renderer/ui/format.ts';
import { parentOf } from '../paths.ts';
import { OpenDocument } from './open-document.ts';

interface Documents {
  documents: OpenDocument[];
  active?: string;
  /** The user asked for the active file, so its editor should take the focus. */
  focus?: { line?: number };
}

export const useDocuments = create<Documents>(() => ({ documents: [] }));

let restored: Promise<void> | undefined;

const all = (): OpenDocument[] => useDocuments.getState().documents;
const documentAt = (path: string): OpenDocument | undefined => all().find((each) => each.path === path);

useApp.subscribe(({ workspace }, before) => {
  if (workspace.path === before.workspace.path) return;
  const unsaved = all().filter(({ state }) => state.getState().dirty).length;
  for (const each of all()) each.close({ keepUnsaved: true });
  restored = undefined;
  useDocuments.setState({ documents: [] }, true);
  if (unsaved === 0) return;
  const text = `Unsaved text in ${plural(unsaved, 'file')} is kept until you return to ${before.workspace.name}.`;
  showToast({ tone: 'done', text });
});

addEventListener('pagehide', () => all().forEach((each) => each.hold()));

/** Gives the tab's path; undefined if another workspace was opened meanwhile. */
async function addDocument(path: string, unsaved?: EditedFile): Promise<string | undefined> {
  const workspace = useApp.getState().workspace.path;
  const file = await request('files.read', { path }).catch((error: unknown) => {
    // Whatever became of the file, its unsaved text must be within reach.
    if (unsaved) return { path, version: null };
    throw error;
  });
  if (documentAt(file.path)) return file.path;
  if (file.version === null && !unsaved) throw new Error(`${file.path} does not exist.`);
  const added = new OpenDocument(workspace, file.path);
  await added.start(file, unsaved);
  if (workspace !== useApp.getState().workspace.path) return undefined;
  if (!documentAt(file.path))
    useDocuments.setState(({ active }) => ({ documents: [...all(), added], active: active ?? file.path }));
  return file.path;
}

/** Brings back the tabs that had unsaved text before a reload or a visit to another project. */
export function restoreUnsaved(): Promise<void> {
  restored ??= request('files.held').then(async (files) => {
    for (const file of files) await addDocument(file.path, file);
  });
  return restored;
}

export async function openDocument(path: string, line?: number): Promise<void> {
  await restoreUnsaved();
  const active = documentAt(path)?.path ?? (await addDocument(path));
  if (active) useDocuments.setState({ active, focus: { line } });
}

export function closeDocument(closed: OpenDocument): void {
  const index = all().indexOf(closed);
  const documents = all().filter((each) => each !== closed);
  const { active } = useDocuments.getState();
  const next = active === closed.path ? (documents[index] ?? documents.at(-1))?.path : active;
  useDocuments.setState({ documents, active: next, focus: {} });
  closed.close({ keepUnsaved: false });
}

export function checkDocuments(folders?: string[]): void {
  for (const each of all()) if (!folders || folders.includes(parentOf(each.path))) each.check();
}

/** Takes the tabs of a renamed file or folder along. */
export async function followRename(from: string, renamed: Promise<string>): Promise<string> {
  const active = documentAt(useDocuments.getState().active ?? '');
  const to = renamed.catch(() => from);
  const moved = all().filter(({ path }) => path === from || path.startsWith(`${from}/`));
  await Promise.all(moved.map((each) => each.follow(to.then((top) => top + each.path.slice(from.length)))));
  useDocuments.setState({ documents: [...all()], active: active?.path });
  return renamed;
}
