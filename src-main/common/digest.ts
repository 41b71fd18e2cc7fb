import { createHash } from 'node:crypto';

const byKey = ([one]: [string, unknown], [other]: [string, unknown]): number => (one < other ? -1 : 1);

/** JSON that is the same whatever order the keys came in. */
export function sortedJson(value: unknown, indent?: number): string {
  const sort = (_key: string, each: unknown): unknown =>
    typeof each === 'object' && each !== null && !Array.isArray(each)
      ? Object.fromEntries(Object.entries(each).sort(byKey))
      : each;
  return JSON.stringify(value, sort, indent);
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(sortedJson(value)).digest('hex');
}
