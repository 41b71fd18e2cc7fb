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
import { readPatch, type PatchQuery } from './patch.ts';
import { printable } from './report.ts';
import { locateName, lookAtEach } from './repository.ts';

const MAX_LISTED = 500;

/** Collects a preview, and a digest of all that it rests on, whether or not there is room to show that. */
export class PreviewDraft {
  readonly #repository: Repository;
  readonly #page = new Page(limitsFor(false));
  readonly #hash = createHash('sha256');

  constructor(repository: Repository, ...heading: string[]) {
    this.#repository = repository;
    for (const line of heading) this.add(line);
  }

  get isFull(): boolean {
    return this.#page.isFull;
  }

  add(line: string): boolean {
    this.restsOn(line);
    return this.#page.add(line);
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

  /** Adds the diff, or its part for the files in `only`. */
  async diff(query: PatchQuery, only?: ReadonlySet<string>): Promise<void> {
    this.add('');
    await readPatch(this.#repository, query, {
      admit: ({ name, renamedFrom = name }) => {
        if (only?.has(name) === false) return false;
        if (this.mayQuote(name) && this.mayQuote(renamedFrom)) return true;
        this.add(`${printable(name)} may hold secrets, so its lines are not shown.`);
        return false;
      },
      line: (text) => this.add(text),
    });
  }

  finish(): Required<Pick<Prepared, 'preview' | 'basis'>> {
    const lines = [...this.#page.lines, ...(this.isFull ? ['The rest is too long to show.'] : [])];
    return { preview: { kind: 'text', text: lines.join('\n').trimEnd() }, basis: this.#hash.digest() };
  }
}
