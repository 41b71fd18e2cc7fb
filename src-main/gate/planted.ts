// A sandbox can guard only what exists, so a protected file that is new, or whose folder was swapped, gets through.
import { basename, dirname } from 'node:path';
import { isInsideAny } from '#main/shell/sandbox/nesting.ts';
import type { PathChange, PathState } from '#main/store/changes.ts';
import type { Recorded, Survey } from '#main/workspace/baseline/baseline.worker.ts';
import { MISSING } from '#main/workspace/checkpoints/capture.ts';
import { checkpointWorker } from '#main/workspace/checkpoints/checkpoints.ts';
import { commonGitFolder, controlPaths, riskyFiles } from '#main/workspace/git-folders.ts';
import { peek } from '#main/workspace/locate.ts';
import { gitFoldersOf, locationOf, restrictionTest } from './confinement.ts';
import { writes } from './effects.ts';
import type { Examined } from './examined.ts';

/** The same for a repository that was moved, and for a file that the user's own git replaced. */
const identify = (path: string): string => `${peek(dirname(path))?.ino} ${basename(path)}`;

const nameAndContent = (path: string, state: PathState): string =>
  `${basename(path)} ${JSON.stringify(state)}`;

/** Finds the protected files that one sandboxed program has written. */
export class PlantedFiles {
  readonly #call: Examined;
  readonly #writable: readonly string[];
  /** Git's control files that the sandbox guards, or that the user has kept. */
  readonly #accepted = new Set<string>();

  constructor(call: Examined, before: Survey, writable: readonly string[]) {
    this.#call = call;
    this.#writable = writable;
    this.accept(this.#controlsIn(before));
  }

  accept(paths: readonly string[]): void {
    for (const path of paths) this.#accepted.add(identify(path));
  }

  /** The content of what it finds is put in the checkpoint `store`. */
  async find(recorded: Recorded, which: 'any' | 'new', store: string): Promise<PathChange[]> {
    return [...this.#inWorkTree(recorded, which), ...(await this.#inGitFolders(recorded, store))];
  }

  #inWorkTree({ changes, found }: Recorded, which: 'any' | 'new'): PathChange[] {
    const { workspace } = this.#call.context;
    const isRestricted = restrictionTest(this.#call);
    const isProtected = (path: string): boolean =>
      isRestricted(writes({ ...locationOf(path, workspace), hardLinked: false }));
    const ofInterest = new Set(found.map(({ path }) => path));
    const written = changes
      .filter(({ path, after }) => ofInterest.has(path) && after.type !== 'folder')
      .filter(({ before }) => which === 'any' || before.type === 'missing')
      // A sound pointer leads to a git folder, which is looked at by itself.
      .filter(({ path }) => isProtected(path) && !(basename(path) === '.git' && commonGitFolder(path)));
    if (written.length === 0) return [];

    const gone = Map.groupBy(
      changes.filter(({ after }) => after.type === 'missing'),
      ({ path, before }) => nameAndContent(path, before),
    );
    const wasOnlyMoved = ({ path, after }: PathChange): boolean =>
      gone.get(nameAndContent(path, after))?.some((old) => isProtected(old.path)) ?? false;
    return written.filter((change) => !wasOnlyMoved(change));
  }

  /** The baseline does not look inside these. */
  async #inGitFolders(survey: Survey, store: string): Promise<PathChange[]> {
    const isNew = (path: string): boolean => !this.#accepted.has(identify(path));
    const paths = this.#controlsIn(survey)
      .filter((path) => isNew(path) && isInsideAny(this.#writable, path))
      .flatMap(riskyFiles)
      .filter(isNew);
    const states = paths.length > 0 ? await checkpointWorker('capture', { store, paths }) : [];
    return paths.map((path, index) => ({ path, before: MISSING, after: states[index] ?? MISSING }));
  }

  /** Each once, though a repository and its submodules and work trees lead to the same ones. */
  #controlsIn(survey: Survey): string[] {
    const folders = new Set(gitFoldersOf(this.#call.context.workspace, survey).values());
    return [...new Set([...folders].flatMap(controlPaths))];
  }
}
