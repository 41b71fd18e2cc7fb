import { stripVTControlCharacters } from 'node:util';
import { shorten } from '#main/common/words.ts';

const MAX_LINES = 500;
const MAX_LINE_CHARS = 2000;
/** Hiding anything shorter would garble ordinary text. */
const MIN_SECRET_CHARS = 6;
/** So would hiding the stock passwords of local databases, which are ordinary words in their results. */
const STOCK_PASSWORD = /^(postgres|password|secret|example|default|clickhouse)$/i;

/** A server's latest output and events. It knows the server's secrets, so as to keep them out of any text. */
export class ServerLog {
  readonly lines: string[] = [];
  readonly #secrets = new Set<string>();

  conceal(secret: string): void {
    const bare = secret.replace(/^(Bearer|Basic|token) /i, '').trim();
    // A secret with several lines is logged line by line, and one inside JSON is escaped.
    for (const form of [bare, JSON.stringify(bare).slice(1, -1), ...bare.split(/\r?\n/)])
      if (form.length >= MIN_SECRET_CHARS && !STOCK_PASSWORD.test(form)) this.#secrets.add(form);
  }

  redact(text: string): string {
    // One secret may be a part of another.
    const longestFirst = [...this.#secrets].sort((one, other) => other.length - one.length);
    return longestFirst.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
  }

  add(text: string): void {
    const time = new Date().toTimeString().slice(0, 8);
    const lines = this.redact(stripVTControlCharacters(text)).split(/\r?\n/).slice(-MAX_LINES);
    for (const line of lines) if (line.trim()) this.lines.push(`${time} ${shorten(line, MAX_LINE_CHARS)}`);
    this.lines.splice(0, this.lines.length - MAX_LINES);
  }
}
