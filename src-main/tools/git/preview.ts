// What the writing tools put in the strip.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { count } from '#main/common/words.ts';
import { reads } from '#main/gate/effects.ts';
import { limitsFor, Page } from '#main/gate/limits.ts';
import { isLikelySecret } from '#main/gate/protected.ts';
import type { Prepared } from '#main/gate/tool.ts';
import type { Repository } from '#main/shell/git-repository.ts';
import { peek, type Location } from '#main/workspace/locate.ts';
import { show } from '#main/workspace/paths.ts';
import type { FileDiff } from '#preload/calls.ts';
import { readPatch, type PatchQuery } from './patch.ts';
import { printable } from './report.ts';
import { locateName, lookAtEach } from './repository.ts';

const MAX_LISTED = 500;

/** Adds one line of git's diff. What comes before the first hunk, such as a new mode, becomes the remark. */
function extend(file: FileDiff, line: string): void {
  const start = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
  const hunk = file.hunks.at(-1);
  if (start) {
    file.hunks.push({ oldStart: Number(start[1]), newStart: Number(start[2]), lines: [] });
  } else if (hunk) {
    // With diff.suppressBlankEmpty, an unchanged empty line has no sign.
    hunk.lines.push(line || ' ');
    if (line.startsWith('+')) file.added += 1;
    if (line.startsWith('-')) file.removed += 1;
  } else if (!/^(diff --git|---|\+\+\+) /.test(line)) {
    if (line.startsWith('new file')) file.change = 'create';
    if (line.startsWith('deleted file')) file.change = 'delete';
    if (!line.endsWith('file mode 100644')) file.remark = file.remark ? `${file.remark}; ${line}` : line;
  }
}

/** Collects a preview, and a digest of all that it rests on, whether or not there is room to show that. */
export class PreviewDraft {
  readonly #repository: Repository;
  readonly #text: string[] = [];
  readonly #files: FileDiff[] = [];
  /** The lines of all the diffs, which share one limit. */
  readonly #page = new Page(limitsFor(false));
  readonly #hash = createHash('sha256');

  constructor(repository: Repository, ...heading: string[]) {
    this.#repository = repository;
    for (const line of heading) this.add(line);
  }

  add(line: string): void {
    this.restsOn(line);
    this.#text.push(line);
  }

  restsOn(fact: string | undefined): void {
    this.#hash.update(`${fact}\0`);
  }

  async restsOnFiles(files: readonly Location[]): Promise<void> {
    await lookAtEach(files, ({ path, size }) => this.restsOn(`${path} ${size} ${peek(path)?.ctimeMs}`));
  }

  /** Names those of the hooks that exist and could run. */
  hooks(...names: string[]): void {
    const { folder, hooksFolder } = this.#repository;
    const isWindows = process.platform === 'win32';
    const present = names.flatMap((name) => {
      const path = join(hooksFolder, name);
      const stats = peek(path) && statSync(path, { throwIfNoEntry: false });
      this.restsOn(`${stats?.ctimeMs}`);
      return stats?.isFile() && (isWindows || stats.mode & 0o111) ? name : [];
    });
    if (present.length > 0) this.add(`Runs hooks in ${show(folder, hooksFolder)}: ${present.join(', ')}`);
  }

  list(rows: readonly { label: string; name: string }[]): void {
    if (rows.length > 0) this.add('');
    for (const [index, { label, name }] of rows.entries()) {
      if (index < MAX_LISTED) this.add(`  ${label.padEnd(9)}${printable(name)}`);
      else this.restsOn(`${label} ${name}`);
    }
    if (rows.length > MAX_LISTED) this.add(`  and ${count(rows.length - MAX_LISTED, 'more', 'more')}`);
  }

  /** A preview goes on record, where a secret's content must not. */
  mayQuote(name: string): boolean {
    return !isLikelySecret(reads({ ...locateName(this.#repository, name), type: 'file' }));
  }

  /** Starts a file's diff. Returns what takes its lines, as git prints them, while there is room. */
  file(name: string, change: FileDiff['change'] = 'modify'): (line: string) => boolean {
    const file: FileDiff = { path: printable(name), change, added: 0, removed: 0, hunks: [] };
    this.#files.push(file);
    return (line) => {
      this.restsOn(line);
      if (!this.#page.add(line)) return false;
      extend(file, this.#page.lines.at(-1) ?? '');
      return true;
    };
  }

  /** Adds the diff, or its part for the files in `only`. */
  async diff(query: PatchQuery, only?: ReadonlySet<string>): Promise<void> {
    let take: ((line: string) => boolean) | undefined;
    await readPatch(this.#repository, query, {
      admit: ({ name, renamedFrom = name }) => {
        if (only?.has(name) === false) return false;
        take = this.file(name);
        if (this.mayQuote(name) && this.mayQuote(renamedFrom)) return true;
        take('It may hold secrets, so its lines are not shown.');
        return false;
      },
      line: (text) => take?.(text) ?? false,
    });
  }

  finish(): Required<Pick<Prepared, 'preview' | 'basis'>> {
    const lines = [
      ...this.#text,
      ...(this.#page.isFull ? ['', 'The diff is too long to show in full.'] : []),
    ];
    const preview = { kind: 'text', text: lines.join('\n').trimEnd(), files: this.#files } as const;
    return { preview, basis: this.#hash.digest() };
  }
}
