import { expect, test } from 'vitest';
import type { Entry } from '#preload/chats.ts';
import { applyEvents, replayable, type EntryEvent } from '#renderer/state/entries.ts';

const question: Entry = { kind: 'user', id: 'u', text: 'Hi' };
const reply = (text: string): Entry => ({ kind: 'reply', id: 'r', text, reasoning: '', streaming: true });
const put = (entry: Entry): EntryEvent => ({ type: 'entry', chatId: 'c', entry });
const delta = (text: string): EntryEvent => ({
  type: 'delta',
  chatId: 'c',
  entryId: 'r',
  field: 'text',
  text,
});

test('events add and extend entries, and leave the others as they were', () => {
  const entries = applyEvents([question], [put(reply('')), delta('Hel'), delta('lo')]);
  expect(entries).toEqual([question, reply('Hello')]);
  expect(entries[0]).toBe(question);
});

test('events that a reading already holds do not double its text', () => {
  const reading = [question, reply('Hello')];
  expect(applyEvents(reading, replayable([delta('lo')]))).toEqual(reading);
  expect(applyEvents(reading, replayable([put(reply('')), delta('Hel'), delta('lo')]))).toEqual(reading);
});
