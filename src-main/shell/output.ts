import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { count, size } from '#main/common/words.ts';

export interface Excerpt {
  maxChars: number;
  headLines?: number;
  tailLines?: number;
}

/** As a terminal would leave it: no colours, and of a line that was redrawn only its last state. */
function readable(bytes: Buffer): string {
  return stripVTControlCharacters(bytes.toString())
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');
}

/** Keeps the start and the end of a stream and only counts the middle, so memory is bounded. */
export class Output {
  bytes = 0;
  readonly #keep: number;
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #headBytes = 0;
  #tailBytes = 0;

  /** Keeps `keep` bytes at each end. */
  constructor(keep: number) {
    this.#keep = keep;
  }

  follow({ stdout, stderr }: { stdout: Readable; stderr: Readable }): void {
    for (const stream of [stdout, stderr]) stream.on('data', (chunk: Buffer) => this.add(chunk));
  }

  add(chunk: Buffer): void {
    this.bytes += chunk.length;
    const room = Math.min(this.#keep - this.#headBytes, chunk.length);
    if (room > 0) this.#head.push(chunk.subarray(0, room));
    this.#headBytes += room;
    if (room === chunk.length) return;
    this.#tail.push(chunk.subarray(room));
    this.#tailBytes += chunk.length - room;
    if (this.#tailBytes < 2 * this.#keep) return;
    this.#tail = [Buffer.concat(this.#tail).subarray(-this.#keep)];
    this.#tailBytes = this.#keep;
  }

  /** The last `bytes` at most. */
  latest(bytes: number): string {
    const chunks = this.#hasGap ? this.#tail : [...this.#head, ...this.#tail];
    let from = chunks.length;
    for (let taken = 0; from > 0 && taken < bytes;) taken += chunks[--from]?.length ?? 0;
    return readable(Buffer.concat(chunks.slice(from)).subarray(-bytes));
  }

  excerpt({ maxChars, headLines, tailLines }: Excerpt): { text: string; isCut: boolean } {
    const whole = this.#hasGap ? undefined : readable(Buffer.concat([...this.#head, ...this.#tail]));
    const byLines = headLines !== undefined || tailLines !== undefined;
    if (whole !== undefined && !byLines && whole.length <= maxChars) return { text: whole, isCut: false };

    const linesOf = (text: string): string[] => text.replace(/\n$/, '').split('\n');
    const start = linesOf(whole ?? readable(Buffer.concat(this.#head)));
    const end = whole === undefined ? linesOf(readable(Buffer.concat(this.#tail))) : start;
    const [wantedHead, wantedTail] = byLines ? [headLines ?? 0, tailLines ?? 0] : [Infinity, Infinity];
    const head = fit(start.slice(0, wantedHead), wantedTail > 0 ? maxChars / 2 : maxChars, 'start');
    const rest = whole === undefined ? end : end.slice(head.lines);
    const tail = fit(wantedTail > 0 ? rest.slice(-wantedTail) : [], maxChars - head.text.length, 'end');

    const skipped = rest.length - tail.lines;
    if (whole !== undefined && skipped === 0) return { text: whole, isCut: false };
    const amount = whole === undefined ? `most of ${size(this.bytes)}` : count(skipped, 'line');
    return {
      text: [head.text, `[… ${amount} left out …]`, tail.text].filter(Boolean).join('\n'),
      isCut: true,
    };
  }

  get #hasGap(): boolean {
    return this.bytes > this.#headBytes + this.#tailBytes;
  }
}

/** As many whole lines from one side as fit; if not even one does, a part of it. */
function fit(lines: string[], maxChars: number, side: 'start' | 'end'): { text: string; lines: number } {
  const ordered = side === 'start' ? lines : lines.toReversed();
  let room = Math.floor(maxChars);
  const overflow = ordered.findIndex((line) => (room -= line.length + 1) < -1);
  const taken = overflow === -1 ? lines.length : overflow;
  if (taken > 0)
    return {
      text: (side === 'start' ? lines.slice(0, taken) : lines.slice(-taken)).join('\n'),
      lines: taken,
    };
  const [line = ''] = ordered;
  return {
    text: side === 'start' ? line.slice(0, maxChars) : line.slice(Math.max(0, line.length - maxChars)),
    lines: 0,
  };
}
