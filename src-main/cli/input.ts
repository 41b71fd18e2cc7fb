import { UsageError } from '#main/common/errors.ts';
import { count } from '#main/common/words.ts';

const MAX_CHARS = 32_000_000;

function checkLength(text: string): void {
  if (text.length > MAX_CHARS) throw new UsageError(`The input is over ${count(MAX_CHARS, 'character')}.`);
}

/** The argument itself, or all of standard input for `-`. */
export async function orStandardInput(argument: string): Promise<string> {
  if (argument !== '-') return argument;
  let text = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) checkLength((text += chunk));
  return text;
}

/** Not node:readline, which also breaks at U+2028, a character that a line of JSON may hold. */
export async function* inputLines(): AsyncGenerator<string> {
  let partial = '';
  for await (const chunk of process.stdin.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    checkLength((partial = lines.pop() ?? ''));
    yield* lines;
  }
  if (partial) yield partial;
}
