import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Paths with their content. A path that ends in a slash is a folder. */
export type Tree = Record<string, string | Buffer | { link: string }>;

export function writeTree(root: string, tree: Tree) {
  for (const [name, content] of Object.entries(tree)) {
    const path = join(root, name);
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (name.endsWith('/')) continue;
    if (typeof content === 'object' && 'link' in content) symlinkSync(content.link, path);
    else writeFileSync(path, content);
  }
}

/** A real path that is removed when the test ends. */
export function tempFolder(tree: Tree = {}, whenDone = onTestFinished) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-test-')));
  whenDone(() => rmSync(root, { recursive: true, force: true }));
  writeTree(root, tree);
  return root;
}

/** Every entry below a folder with its mode and its bytes or target, for comparing whole trees. */
export function snapshot(root: string, folder = ''): Record<string, string> {
  const entries = {};
  for (const name of readdirSync(join(root, folder))) {
    const [relative, path] = [join(folder, name), join(root, folder, name)];
    const stats = lstatSync(path);
    const content = stats.isFile()
      ? readFileSync(path, 'latin1')
      : stats.isSymbolicLink()
        ? readlinkSync(path)
        : '';
    entries[relative] = `${stats.mode.toString(8)} ${content}`;
    if (stats.isDirectory()) Object.assign(entries, snapshot(root, relative));
  }
  return entries;
}
