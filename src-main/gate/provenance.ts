// Whether a chat holds untrusted content, and which URLs came from someone other than its model.
import type { ExposureStore } from '#main/store/exposure.ts';
import type { Effect } from './effects.ts';
import type { JudgedCall } from './judge.ts';
import type { Result } from './tool.ts';
import type { Turn } from './turn.ts';
import { spell, urlsIn } from './urls.ts';

const onlyLooks = ({ kind }: Effect): boolean => kind === 'read' || kind === 'list' || kind === 'host';
const isPublic = (effect: Effect): boolean => effect.kind === 'host' && !effect.local;

/** Kept with the chat. A turn without one has only its own flag, and has seen no URL. */
export class Provenance {
  readonly #store: ExposureStore;

  constructor(store: ExposureStore) {
    this.#store = store;
  }

  isUntrusted(turn: Turn): boolean {
    const { chatId } = turn.origin;
    return (turn.untrusted ||= chatId !== undefined && this.#store.has(chatId, 'untrusted'));
  }

  markUntrusted(turn: Turn): void {
    turn.untrusted = true;
    if (turn.origin.chatId) this.#store.mark(turn.origin.chatId, 'untrusted');
  }

  hasSeen({ origin: { chatId } }: Turn, url: string): boolean {
    return chatId !== undefined && this.#store.hasUrl(chatId, spell(url));
  }

  /** For the user's own words. */
  hear(chatId: string | undefined, text: string): void {
    if (chatId) this.#store.addUrls(chatId, urlsIn(text, 'user'));
  }

  beforeRun({ origin: { chatId } }: Turn, { effects, plan }: JudgedCall): void {
    if (!chatId) return;
    if (plan.program || !effects.every(onlyLooks)) this.#store.mark(chatId, 'has_written');
  }

  afterRun(turn: Turn, call: JudgedCall, { output, untrustedSource, cutOff, mayEcho }: Result): void {
    const { chatId } = turn.origin;
    if (untrustedSource !== undefined) this.markUntrusted(turn);
    if (!chatId || cutOff !== undefined) return;
    // Sending a URL again, as for the rest of a long page, tells its host nothing new.
    const sent = call.effects.flatMap((effect) =>
      effect.kind === 'host' && effect.url ? spell(effect.url) : [],
    );
    const found = urlsIn(untrustedSource ? `${untrustedSource}\n${output}` : output, 'result');
    const written =
      found.length > 0 && !mayEcho && this.#vouches(chatId, call)
        ? JSON.stringify(call.args).toLowerCase()
        : undefined;
    const isEcho = (url: string): boolean => written?.includes(url.toLowerCase().replace(/\/$/, '')) ?? true;
    this.#store.addUrls(chatId, [...sent, ...found.filter((url) => !isEcho(url))]);
  }

  /**
   * Whether the model cannot have put a URL into this result, even in pieces. It can in what a command,
   * a script or an outside tool prints; and, once it has written anything, in a file or a local server's page.
   */
  #vouches(chatId: string, { effects, plan }: JudgedCall): boolean {
    if (plan.program || effects.length === 0 || !effects.every(onlyLooks)) return false;
    return effects.every(isPublic) || !this.#store.has(chatId, 'has_written');
  }
}
