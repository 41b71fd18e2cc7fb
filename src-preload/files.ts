// The user's own file tree and editor. Paths are relative to the open workspace, whose top is ".".
import type { FileDiff } from './calls.ts';

export type GitMark = 'added' | 'modified' | 'deleted' | 'renamed' | 'untracked' | 'conflicted';

/**
 * A folder's entries in order, joined by NUL: one string crosses between processes far more cheaply than
 * 50,000 objects. Each is `d` for a folder or `f` for anything else, in upper case if ignored, then the name.
 */
export type Listing = string;

export type FileBody =
  /** Lines end in LF, whatever the file has. `format` names what is unusual: "UTF-16LE", "CRLF". */
  | { kind: 'text'; text: string; format: string[] }
  | { kind: 'image'; bytes: Uint8Array<ArrayBuffer> }
  | { kind: 'unshown'; reason: string }
  | { kind: 'missing' };

export interface FileView {
  /** With links followed, so that a file has one tab however it was reached. */
  path: string;
  /** Differs whenever the content does. Null for a missing file. */
  version: string | null;
  /** Absent if the version is the one already known. */
  body?: FileBody;
}

export interface FileMatch {
  path: string;
  /** Where in the path the query's characters are. */
  indexes: number[];
}

/** The editor's text, and the version of the file that it was made from. */
export interface EditedFile {
  path: string;
  text: string;
  version: string | null;
}

export interface FileRequests {
  /** Latest first, without the open one. */
  'projects.recent': () => string[];

  'files.list': (request: { path: string }) => Listing;
  /** Replaces the watched folders, most wanted first. False if some could not be watched. */
  'files.watch': (request: { folders: string[] }) => boolean;
  /** Null outside a repository. */
  'files.branch': () => string | null;
  'files.marks': () => [path: string, mark: GitMark][];
  /** The best fuzzy matches among the files that are not ignored. */
  'files.find': (request: { query: string }) => FileMatch[];
  /** For each path, whether it is a file that the editor may open. */
  'files.exist': (request: { paths: string[] }) => boolean[];

  'files.read': (request: { path: string; known?: string | null }) => FileView;
  /** Gives the new version; or null, having written nothing, if the file is no longer at `version`. */
  'files.save': (request: EditedFile) => string | null;
  /** What saving this text would change in the file as it is now. */
  'files.compare': (request: { path: string; text: string }) => FileDiff;
  /** Keeps unsaved text beyond the page, or without `edited` lets go of it. */
  'files.hold': (request: { workspace: string; path: string; edited?: Omit<EditedFile, 'path'> }) => void;
  'files.held': () => EditedFile[];

  /** These two give the new entry's path. Neither replaces anything. */
  'files.create': (request: { path: string; folder: boolean }) => string;
  'files.rename': (request: { from: string; to: string }) => string;
  'files.trash': (request: { path: string }) => void;
}

/** Something changed in these folders, or in git. Without `folders`, anything may have. */
export interface FilesEvent {
  type: 'files';
  folders?: string[];
}
