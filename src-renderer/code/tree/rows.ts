import { childOf, TOP } from '../paths.ts';
import type { Folder } from './folders.ts';

export interface Row {
  path: string;
  name: string;
  isFolder: boolean;
  ignored: boolean;
  depth: number;
  /** Its place among its siblings, from 1, and how many they are. */
  place: number;
  siblings: number;
}

/** So that opening one folder does not read a neighbour of 50,000 entries again. */
const parsed = new WeakMap<Folder, { ignored: boolean; rows: Row[] }>();

function entriesOf(folder: Folder | undefined, parent: Pick<Row, 'path' | 'ignored' | 'depth'>): Row[] {
  if (!folder || !('listing' in folder) || !folder.listing) return [];
  const known = parsed.get(folder);
  if (known?.ignored === parent.ignored) return known.rows;
  const rows = folder.listing.split('\0').map((entry, index, { length }): Row => {
    const [kind, name] = [entry[0], entry.slice(1)];
    return {
      path: childOf(parent.path, name),
      name,
      isFolder: kind === 'd' || kind === 'D',
      ignored: parent.ignored || kind === 'D' || kind === 'F',
      depth: parent.depth + 1,
      place: index + 1,
      siblings: length,
    };
  });
  parsed.set(folder, { ignored: parent.ignored, rows });
  return rows;
}

/** The tree as a flat list, from top to bottom. */
export function rowsOf(folders: ReadonlyMap<string, Folder>, expanded: ReadonlySet<string>): Row[] {
  const rows: Row[] = [];
  function add(parent: Pick<Row, 'path' | 'ignored' | 'depth'>): void {
    for (const row of entriesOf(folders.get(parent.path), parent)) {
      rows.push(row);
      if (row.isFolder && expanded.has(row.path)) add(row);
    }
  }
  add({ path: TOP, ignored: false, depth: 0 });
  return rows;
}
