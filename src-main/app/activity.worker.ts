// Reading the record, away from the main thread and on a connection of its own.
import { writeFile } from 'node:fs/promises';
import { Activity, type AnsweredCall } from '#main/store/activity.ts';
import { Database } from '#main/store/database.ts';
import type { ActivityFilter, ActivityPage, ActivityRange } from '#preload/activity.ts';

const MOST_ALLOWED_CALLS = 500;

async function reading<Result>(home: string, read: (activity: Activity) => Result): Promise<Awaited<Result>> {
  const db = new Database(home);
  try {
    return await read(new Activity(db));
  } finally {
    db.close();
  }
}

export function page({
  home,
  filter,
  range,
}: {
  home: string;
  filter: ActivityFilter;
  range: ActivityRange;
}): Promise<ActivityPage> {
  return reading(home, (activity) => activity.page(filter, range));
}

export function answered({ home, workspace }: { home: string; workspace: string }): Promise<AnsweredCall[]> {
  return reading(home, (activity) => activity.answered(workspace, MOST_ALLOWED_CALLS));
}

/** Writes JSON Lines, and tells how many. */
export async function save({
  home,
  filter,
  path,
}: {
  home: string;
  filter: ActivityFilter;
  path: string;
}): Promise<number> {
  let count = 0;
  function* lines(activity: Activity): Generator<string> {
    for (const records of activity.all(filter)) {
      count += records.length;
      yield records.map((record) => `${JSON.stringify(record)}\n`).join('');
    }
  }
  // Arguments hold the content of files, so the copy is as private as the record.
  await reading(home, (activity) => writeFile(path, lines(activity), { mode: 0o600 }));
  return count;
}
