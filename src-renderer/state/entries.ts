import type { ChatEvent, Entry } from '#preload/chats.ts';

export type EntryEvent = Extract<ChatEvent, { type: 'entry' | 'delta' }>;

/** Entries that no event touches keep their identity, so their rows do not render again. */
export function applyEvents(entries: Entry[], events: EntryEvent[]): Entry[] {
  const next = [...entries];
  for (const event of events) {
    const id = event.type === 'entry' ? event.entry.id : event.entryId;
    const index = next.findLastIndex((entry) => entry.id === id);
    const current = next[index];
    if (event.type === 'entry') next[current ? index : next.length] = event.entry;
    else if (current?.kind === 'reply' && current.streaming) {
      next[index] = { ...current, [event.field]: current[event.field] + event.text };
    }
  }
  return next;
}

/**
 * Of the events that came while a chat was being read, those that are safe to apply whether or not
 * the reading holds them already: whole entries, and the deltas that follow such an entry.
 */
export function replayable(events: EntryEvent[]): EntryEvent[] {
  const replaced = new Set<string>();
  return events.filter((event) => {
    if (event.type === 'delta') return replaced.has(event.entryId);
    replaced.add(event.entry.id);
    return true;
  });
}
