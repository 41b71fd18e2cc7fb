import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { PathChange } from '#main/store/changes.ts';
import { workspaceKey } from '#main/store/home.ts';
import { isSameState } from '../checkpoints/capture.ts';
import { compileGlob } from '../glob.ts';
import { peek } from '../locate.ts';
import { below, fold, isInside, withSlashes } from '../paths.ts';
import { Baseline } from './baseline.ts';

const MAX_WORKSPACES = 4;
const UNUSED_FOR_MS = 30 * 86_400_000;
/** Packages ship editor settings and test keys, which are not the user's. */
const IN_A_DEPENDENCY = /(^|\/)node_modules\/(?!\.)[^/]+\//;

/** Paths to be told of. Both kinds are matched against folded paths. */
export interface Interest {
  patterns: RegExp[];
  globs: { folder: string; glob: string }[];
}

export interface Survey {
  /** The paths of interest that exist, and files with several names. */
  found: { path: string; ignored: boolean }[];
  isComplete: boolean;
}

export interface Recorded extends Survey {
  changes: PathChange[];
  /** Folders that came or went whose content has no copy. */
  uncovered: string[];
}

interface Followed {
  baseline: Baseline;
  interest?: { key: string; matches(path: string): boolean; found: Set<string> };
  recordings: Map<string, Map<string, PathChange & { covered: boolean }>>;
}

interface Place {
  home: string;
  workspace: string;
}

/** Least recently used first. */
const followed = new Map<string, Followed>();

const keyOf = ({ home, workspace }: Place): string => JSON.stringify([home, workspace]);

const hasOtherNames = (state: PathChange['after']): boolean =>
  state.type === 'file' && state.inode !== undefined;

function begin({ home, workspace }: Place): Followed {
  const stores = join(home, 'baselines');
  const baseline = new Baseline(workspace, join(stores, workspaceKey(workspace)), home);
  for (const store of readdirSync(stores).map((name) => join(stores, name))) {
    if (Date.now() - (peek(store)?.mtimeMs ?? 0) > UNUSED_FOR_MS)
      rmSync(store, { recursive: true, force: true });
  }
  const state: Followed = { baseline, recordings: new Map() };
  baseline.changed.on((change) => {
    if (change.after.type === 'missing') state.interest?.found.delete(change.path);
    else if (state.interest && (hasOtherNames(change.after) || state.interest.matches(change.path)))
      state.interest.found.add(change.path);
    for (const recording of state.recordings.values()) {
      const earlier = recording.get(change.path);
      recording.set(change.path, {
        ...change,
        before: earlier?.before ?? change.before,
        covered: change.covered && earlier?.covered !== false,
      });
    }
  });
  return state;
}

async function synced(place: Place): Promise<Followed> {
  const key = keyOf(place);
  const state = followed.get(key) ?? begin(place);
  followed.delete(key);
  for (const [otherKey, other] of followed) {
    if (followed.size < MAX_WORKSPACES || other.recordings.size > 0) continue;
    other.baseline.close();
    followed.delete(otherKey);
  }
  followed.set(key, state);
  await state.baseline.sync();
  return state;
}

function compile({ patterns, globs }: Interest, workspace: string): (path: string) => boolean {
  const tests = globs.map(({ folder, glob }) => ({ folder: fold(folder), matches: compileGlob(fold(glob)) }));
  return (path) => {
    const folded = fold(path);
    return (
      (patterns.some((pattern) => pattern.test(withSlashes(folded))) &&
        !IN_A_DEPENDENCY.test(below(workspace, path))) ||
      tests.some(({ folder, matches }) => isInside(folder, folded) && matches(below(folder, folded)))
    );
  };
}

function surveyOf({ baseline, interest }: Followed, workspace: string): Survey {
  const found = Array.from(interest?.found ?? [], (path) => ({
    path,
    ignored: baseline.ignores(below(workspace, path).split('/')),
  }));
  return { found, isComplete: baseline.isComplete };
}

/** Brings the baseline up to date and, given an id, starts to record what changes from now on. */
export async function survey({
  interest,
  record,
  ...place
}: Place & { interest: Interest; record?: string }): Promise<Survey> {
  const state = await synced(place);
  const { baseline } = state;
  const key = JSON.stringify([interest.patterns.map(String), interest.globs]);
  if (state.interest?.key !== key) {
    const matches = compile(interest, place.workspace);
    state.interest = {
      key,
      matches,
      found: new Set(
        baseline
          .entries()
          .filter(([path, entry]) => hasOtherNames(entry.state) || matches(path))
          .map(([path]) => path),
      ),
    };
  }
  if (state.recordings.size === 0) baseline.tidy();
  if (record) state.recordings.set(record, new Map());
  return surveyOf(state, place.workspace);
}

/** Ends a recording whose changes will not be collected. */
export function abandon({ record, ...place }: Place & { record: string }): void {
  followed.get(keyOf(place))?.recordings.delete(record);
}

interface Collection extends Place {
  record: string;
  stop: boolean;
  /** The checkpoint store that is to hold the changes' content. */
  store: string;
  onlyOfInterest?: boolean;
}

/** What has changed since the recording began or was last collected. */
export async function collect({
  record,
  store,
  stop,
  onlyOfInterest,
  ...place
}: Collection): Promise<Recorded> {
  const state = await synced(place);
  const { baseline, recordings, interest } = state;
  const recorded = recordings.get(record);
  if (!recorded) throw new Error('The record of the command’s changes was lost.');
  if (stop) recordings.delete(record);
  else recordings.set(record, new Map());
  const wanted = recorded.values().filter(({ path }) => !onlyOfInterest || interest?.found.has(path));
  const { covered = [], uncovered = [] } = Object.groupBy(wanted, (change) =>
    change.covered ? 'covered' : 'uncovered',
  );
  const { copies } = baseline;
  return {
    ...surveyOf(state, place.workspace),
    changes: covered
      .filter(({ before, after }) => !isSameState(before, after))
      .map(({ path, before, after }) => ({
        path,
        before: copies.share(before, store),
        after: copies.share(after, store),
      })),
    uncovered: uncovered
      .filter(({ before, after }) => before.type !== 'missing' || after.type !== 'missing')
      .map(({ path }) => path),
  };
}
