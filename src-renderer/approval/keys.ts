// What a key press means while the strip shows. No DOM and no React, so that every case can be tested.

export type StripAction = 'once' | 'always' | 'cancel' | 'scope' | 'note' | 'dry-run';

export type KeyPress = Pick<
  KeyboardEvent,
  'key' | 'code' | 'altKey' | 'ctrlKey' | 'metaKey' | 'repeat' | 'isComposing'
>;

/**
 * `typing`: in a text field, menu or dialog, whose keys are its own. `borrowed`: on the strip, which took
 * the focus by itself, so the user may think that they are still in the composer. `free`: anywhere else.
 */
export type Focus = 'typing' | 'borrowed' | 'free';

export interface KeyTarget {
  /** False during a prompt's first moments, when nobody can have read it. */
  isReady: () => boolean;
  canDryRun: () => boolean;
  act: (action: StripAction) => void;
  /** Adds the text to the composer and moves the focus there. */
  handOver: (text: string) => void;
}

export const HOLD_MS = 250;

const PLAIN = new Map<string, StripAction>([
  ['1', 'once'],
  ['2', 'always'],
  ['3', 'cancel'],
  ['4', 'scope'],
  ['n', 'note'],
  ['d', 'dry-run'],
  ['escape', 'cancel'],
]);

// By position, because with Option held a Mac reports other characters.
const WITH_ALT = new Map<string, StripAction>([
  ['Digit1', 'once'],
  ['Digit2', 'always'],
  ['Digit3', 'cancel'],
]);

function startsMessage({ key, ctrlKey, metaKey, altKey }: KeyPress): boolean {
  // Windows reports AltGr as Ctrl with Alt.
  if (metaKey || (ctrlKey && !altKey)) return key === 'v';
  return /^\S$/u.test(key) || key === 'Dead' || key === 'Process';
}

export class StripKeys {
  readonly #target: KeyTarget;
  #held?: { key: string; timer: ReturnType<typeof setTimeout> };

  constructor(target: KeyTarget) {
    this.#target = target;
  }

  /** Returns whether the press is used up. If not, it goes on to whatever has the focus by then. */
  press(press: KeyPress, focus: Focus): boolean {
    if (press.isComposing) return false;
    if (this.#held) return press.repeat || this.#giveUp(this.#held.key, press);

    const { altKey, ctrlKey, metaKey } = press;
    const chord = altKey && !ctrlKey && !metaKey ? WITH_ALT.get(press.code) : undefined;
    const plain =
      altKey || ctrlKey || metaKey || focus === 'typing' ? undefined : PLAIN.get(press.key.toLowerCase());
    const action = chord ?? plain;
    if (!action || (action === 'dry-run' && !this.#target.canDryRun())) {
      if (focus === 'borrowed' && startsMessage(press)) this.#target.handOver('');
      return false;
    }

    if (press.repeat) return true;
    if (plain && focus === 'borrowed' && press.key !== 'Escape') this.#hold(press.key, action);
    else if (this.#target.isReady()) this.#target.act(action);
    return true;
  }

  /** Forgets a held key, which was meant for a prompt that is no longer shown. */
  reset(): void {
    clearTimeout(this.#held?.timer);
    this.#held = undefined;
  }

  /** A key that comes too early to answer is held as well, since it may be the start of a message. */
  #hold(key: string, action: StripAction): void {
    const answers = this.#target.isReady();
    const timer = setTimeout(() => {
      this.#held = undefined;
      if (answers) this.#target.act(action);
    }, HOLD_MS);
    this.#held = { key, timer };
  }

  #giveUp(heldKey: string, next: KeyPress): boolean {
    this.reset();
    this.#target.handOver(heldKey);
    // The composer never saw this key go down, so Enter would add a line there and not send.
    return next.key === 'Enter';
  }
}
