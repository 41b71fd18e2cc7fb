// All that the command line prints. Text is made harmless here, so that no command can forget to.
import { styleText } from 'node:util';
import { codeOf, messageOf } from '#main/common/errors.ts';

export type Style = Parameters<typeof styleText>[0];

/** What a terminal would act on, and what would reorder or break a line. */
const UNSAFE = /(?![\n\t])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const harmless = (text: string): string => text.replaceAll('\r\n', '\n').replace(UNSAFE, escape);

/** Keeps a name from passing part of itself off as a line of Sluice's own. */
export const oneLine = (text: string): string => text.replaceAll('\n', '\\n');

export function write(text: string): void {
  process.stdout.write(harmless(text));
}

export function print(line: string): void {
  write(`${line}\n`);
}

/** Loses nothing, since the escapes are JSON's own. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** For programs, to the letter; for a terminal, like any other text. */
export function printExactly(text: string): void {
  if (process.stdout.isTTY) print(text.replace(/\r?\n$/, ''));
  else process.stdout.write(text);
}

export function printTable(rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  for (const row of rows) {
    const cells = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    print(oneLine(cells.join('  ').trimEnd()));
  }
}

/** For the person watching, on standard error. */
export function note(line: string, style: Style = []): void {
  process.stderr.write(`${styleText(style, harmless(line), { stream: process.stderr })}\n`);
}

let failed = false;

/** A reader that has had enough, such as `head`, is no error. A full disk is. */
export function watchOutput(onClosed: () => void): void {
  process.stdout.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE' && !failed) {
      failed = true;
      note(`sluice: The output could not be written: ${messageOf(error)}`);
    }
    onClosed();
  });
  process.stderr.on('error', () => {});
}

/** Waits until a slow reader has everything. False if some of it was lost. */
export async function flush(): Promise<boolean> {
  for (const stream of [process.stdout, process.stderr]) {
    await new Promise((resolve) => stream.write('', () => setImmediate(resolve)));
  }
  return !failed;
}
