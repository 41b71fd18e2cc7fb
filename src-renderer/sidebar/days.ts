const DAY_MS = 24 * 60 * 60 * 1000;

export function startOfDay(time: number): number {
  return new Date(time).setHours(0, 0, 0, 0);
}

export function dayLabel(time: number, now = Date.now()): string {
  // Rounded, because a day on which the clocks change is not 24 hours long.
  const daysAgo = Math.round((startOfDay(now) - startOfDay(time)) / DAY_MS);
  if (daysAgo <= 0) return 'Today';
  if (daysAgo === 1) return 'Yesterday';
  const date = new Date(time);
  if (daysAgo < 7) return date.toLocaleDateString('en', { weekday: 'long' });
  const year = date.getFullYear() === new Date(now).getFullYear() ? undefined : 'numeric';
  return date.toLocaleDateString('en', { month: 'long', day: 'numeric', year });
}
