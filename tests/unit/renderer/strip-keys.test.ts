import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { HOLD_MS, StripKeys, type Focus, type KeyPress } from '#renderer/approval/keys.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function strip(ready = true, canDryRun = false) {
  const state = { ready, acted: [] as string[], handed: [] as string[] };
  const keys = new StripKeys({
    isReady: () => state.ready,
    canDryRun: () => canDryRun,
    act: (action) => state.acted.push(action),
    handOver: (text) => state.handed.push(text),
  });
  const unmodified = { altKey: false, ctrlKey: false, metaKey: false, repeat: false, isComposing: false };
  const press = (key: string, focus: Focus, more: Partial<KeyPress> = {}) =>
    keys.press({ key, code: `Digit${key}`, ...unmodified, ...more }, focus);
  return { state, keys, press };
}

test('plain keys act at once outside a text field, and never inside one', () => {
  const { state, press } = strip();
  const all = ['1', '2', '3', '4', 'n', 'N', 'Escape'];
  expect(all.filter((key) => press(key, 'typing'))).toEqual([]);
  expect(all.filter((key) => press(key, 'free'))).toEqual(all);
  expect(state.acted).toEqual(['once', 'always', 'cancel', 'scope', 'note', 'note', 'cancel']);
});

test('Alt with a digit acts from a text field, by the key’s position', () => {
  const { state, press } = strip();
  expect(press('™', 'typing', { altKey: true, code: 'Digit2' })).toBe(true);
  expect(state.acted).toEqual(['always']);
});

test.each([
  ['a repeat', { repeat: true }],
  ['a repeated chord', { repeat: true, altKey: true }],
  ['Ctrl', { ctrlKey: true }],
  ['Cmd', { metaKey: true }],
  ['AltGr', { ctrlKey: true, altKey: true }],
  ['an Alt code on the number pad', { altKey: true, code: 'Numpad1' }],
  ['an input method', { isComposing: true }],
])('%s answers nothing', (_, more) => {
  const { state, press } = strip();
  press('1', 'free', more);
  press('1', 'borrowed', more);
  vi.runAllTimers();
  expect(state.acted).toEqual([]);
});

test('a key that comes too early answers nothing, even if the strip is ready when its hold ends', () => {
  const { state, press } = strip(false);
  press('1', 'free');
  press('1', 'typing', { altKey: true });
  press('1', 'borrowed');
  state.ready = true;
  vi.runAllTimers();
  expect(state.acted).toEqual([]);
});

test('with borrowed focus a key is held, and acts if only its own repeats follow', () => {
  const { state, press } = strip();
  press('2', 'borrowed');
  vi.advanceTimersByTime(HOLD_MS - 1);
  press('2', 'borrowed', { repeat: true });
  expect(state.acted).toEqual([]);
  vi.advanceTimersByTime(1);
  expect(state).toMatchObject({ acted: ['always'], handed: [] });
});

test.each([true, false])('a held key goes to the composer when another follows (ready: %s)', (ready) => {
  const { state, press } = strip(ready);
  press('2', 'borrowed');
  expect(press('1', 'borrowed')).toBe(false);
  vi.runAllTimers();
  expect(state).toMatchObject({ acted: [], handed: ['2'] });
});

test('other typing and a paste move to the composer, while Tab, Space and Enter stay', () => {
  const { state, press } = strip();
  for (const key of ['Tab', ' ', 'Enter', 'ArrowDown']) press(key, 'borrowed');
  expect(state.handed).toEqual([]);
  press('é', 'borrowed');
  press('v', 'borrowed', { ctrlKey: true });
  expect(state).toMatchObject({ acted: [], handed: ['', ''] });
});

test('a key held for one prompt never answers the next', () => {
  const { state, keys, press } = strip();
  press('1', 'borrowed');
  keys.reset();
  vi.runAllTimers();
  expect(state.acted).toEqual([]);
});

test('D starts a dry run where there is one, and is otherwise just a letter', () => {
  const [command, edit] = [strip(true, true), strip()];
  expect([command.press('d', 'free'), edit.press('d', 'borrowed')]).toEqual([true, false]);
  expect([command.state.acted, edit.state.acted, edit.state.handed]).toEqual([['dry-run'], [], ['']]);
});
