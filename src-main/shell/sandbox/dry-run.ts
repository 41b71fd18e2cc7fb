// Runs a command on a throw-away overlay of the workspace, and reads off what it changed.
import { mkdir, mkdtemp, readdir, readlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { count } from '#main/common/words.ts';
import { locate, peek, type Location } from '#main/workspace/locate.ts';
import { readAt } from '#main/workspace/open.ts';
import { below } from '#main/workspace/paths.ts';
import { diffFile } from '#main/workspace/text.ts';
import { walkTree } from '#main/workspace/walk.ts';
import type { FileDiff } from '#preload/calls.ts';
import type { DryRun } from '#preload/shell.ts';
import { settles, type Launched, type Program } from '../launch.ts';
import { Output } from '../output.ts';
import { removeTree } from './prune.ts';
import type { Confinement, DryRunLimits } from './sandbox.ts';

const MAX_LISTED = 200;
const MAX_DIFFED_BYTES = 2 ** 20;
const OUTPUT_CHARS = 16_000;
/** A new folder with more files than this is shown as one entry. */
const MAX_SPELT_OUT = 20;

interface Rehearsal extends DryRunLimits {
  /** With no network, and the workspace mounted by the given arguments of bubblewrap's. */
  launch: (program: Program, confinement: Confinement, overlay: string[]) => Promise<Launched>;
  program: Program;
  confinement: Confinement;
  /** A private folder to work in. */
  scratch: string;
}

export async function dryRun(rehearsal: Rehearsal): Promise<DryRun> {
  const { launch, program, confinement, signal } = rehearsal;
  const folder = await mkdtemp(join(rehearsal.scratch, 'dry-run-'));
  const [upper, work] = [join(folder, 'upper'), join(folder, 'work')];
  try {
    await Promise.all([mkdir(upper), mkdir(work)]);
    const overlay = ['--overlay-src', confinement.workspace, '--overlay', upper, work];
    const launched = await launch(program, confinement, overlay);
    const output = new Output(OUTPUT_CHARS);
    output.follow(launched);
    const stop = AbortSignal.any([signal, AbortSignal.timeout(rehearsal.timeoutMs)]);
    const stopped = new Promise<null>((resolve) =>
      stop.aborted ? resolve(null) : stop.addEventListener('abort', () => resolve(null)),
    );
    const exitCode = await Promise.race([launched.finished, stopped]);
    await settles(launched);
    await launched.stop();
    signal.throwIfAborted();
    return {
      exitCode,
      output: output.excerpt({ maxChars: OUTPUT_CHARS }).text,
      ...(await changesIn(upper, rehearsal)),
    };
  } finally {
    await removeTree(folder);
  }
}

/** The overlay marks deletions in ways that Node cannot read, so a second sandbox lists what is left. */
async function namesLeft(
  folders: string[],
  upper: string,
  { launch, program, confinement }: Rehearsal,
): Promise<Set<string>> {
  const overlay = ['--overlay-src', confinement.workspace, '--overlay-src', upper, '--ro-overlay'];
  const argv = ['find', ...folders, '-mindepth', '1', '-maxdepth', '1', '-print0'];
  const listing = await launch(
    { ...program, argv, cwd: '/', merged: false },
    { ...confinement, hidden: [] },
    overlay,
  );
  const [names, complaint] = await Promise.all([text(listing.stdout), text(listing.stderr)]);
  if ((await listing.finished) !== 0) throw new Error(`The dry run’s result could not be read: ${complaint}`);
  return new Set(names.split('\0'));
}

async function contentOf(path: string): Promise<Buffer | undefined> {
  if (peek(path)?.isSymbolicLink()) return Buffer.from(`link to ${await readlink(path)}\n`);
  return readAt(path, MAX_DIFFED_BYTES).then(
    ({ bytes }) => bytes,
    () => undefined,
  );
}

async function changesIn(upper: string, rehearsal: Rehearsal): Promise<Pick<DryRun, 'files' | 'total'>> {
  const {
    confinement: { workspace },
    signal,
  } = rehearsal;
  const { entries } = await walkTree(locate(upper, '.'), signal);
  const original = (entry: Location): string => join(workspace, below(upper, entry.path));
  const wasFolder = new Set([upper]);
  for (const entry of entries) {
    if (entry.type === 'folder' && wasFolder.has(dirname(entry.path)) && peek(original(entry))?.isDirectory())
      wasFolder.add(entry.path);
  }
  const touched = entries.filter(({ path }) => wasFolder.has(path));
  const left = await namesLeft(touched.map(original), upper, rehearsal);

  const files: FileDiff[] = [];
  let total = 0;
  const bare = (path: string, change: FileDiff['change'], remark: string): FileDiff => ({
    path,
    change,
    added: 0,
    removed: 0,
    hunks: [],
    remark,
  });
  const addFolder = (shown: string, change: FileDiff['change'], tree: Location[]): void => {
    const inside = tree.filter(({ type }) => type !== 'folder').length;
    total += inside;
    files.push(bare(`${shown}/`, change, count(inside, 'file')));
  };
  const addFile = async (shown: string, from: string | undefined, to: string | undefined): Promise<void> => {
    const change = !from ? 'create' : to ? 'modify' : 'delete';
    const wanted = files.length < MAX_LISTED;
    const [before, after] = await Promise.all(
      [from, to].map(async (path) => (path && wanted ? contentOf(path) : undefined)),
    );
    // Opening a file for writing is enough to copy it into the overlay.
    const sameMode = from && to && peek(from)?.mode === peek(to)?.mode;
    if (before && after?.equals(before) && sameMode) return;
    total += 1;
    if (!wanted) return;
    if ((from && !before) || (to && !after)) files.push(bare(shown, change, 'too large to show'));
    else
      files.push({
        ...(await diffFile({ path: shown, before, after }, signal)),
        ...(change === 'modify' && !sameMode && { remark: 'its mode changes' }),
      });
  };

  for (const folder of touched) {
    for (const gone of (await readdir(original(folder)))
      .map((name) => join(original(folder), name))
      .filter((path) => !left.has(path))) {
      const location = locate(workspace, gone, { follow: false });
      if (location.type === 'folder')
        addFolder(location.shown, 'delete', (await walkTree(location, signal)).entries);
      else await addFile(location.shown, gone, undefined);
    }
  }
  for (const entry of entries.filter(
    ({ path, type }) => type !== 'special' && !wasFolder.has(path) && wasFolder.has(dirname(path)),
  )) {
    const tree = (await walkTree(entry, signal)).entries;
    const inside = tree.filter(({ type }) => type === 'file' || type === 'link');
    if (entry.type === 'folder' && (inside.length === 0 || inside.length > MAX_SPELT_OUT))
      addFolder(entry.shown, 'create', tree);
    else
      for (const file of inside)
        await addFile(
          file.shown,
          file === entry && peek(original(file)) ? original(file) : undefined,
          file.path,
        );
  }
  return { files: files.sort((one, other) => (one.path < other.path ? -1 : 1)), total };
}
