// Reading answers from a terminal.
import { clearLine, createInterface, cursorTo } from 'node:readline';
import { interrupt } from './exit.ts';

/** Longer than the gap between two keys of someone who is typing. */
const QUIET_MS = 400;
const [CTRL_C, CTRL_D] = ['\x03', '\x04'];

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** The next burst of input, or undefined if `signal` aborts first. Raw mode must be on. */
function nextInput(signal: AbortSignal): Promise<string | undefined> {
  if (signal.aborted) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const finish = (input?: Buffer): void => {
      process.stdin.off('data', finish).pause();
      signal.removeEventListener('abort', giveUp);
      // Raw mode turns off the terminal's own handling of Ctrl-C.
      if (input?.includes(CTRL_C)) interrupt('SIGINT');
      resolve(input?.toString());
    };
    const giveUp = (): void => finish();
    signal.addEventListener('abort', giveUp);
    process.stdin.on('data', finish).resume();
  });
}

/** What was typed before a question was on screen, or is still being typed, is no answer to it. */
async function discardTyping(signal: AbortSignal): Promise<void> {
  for (let typing = true; typing;) {
    const quiet = new AbortController();
    // Past one more look at the input, in case the process was too busy to take the first.
    const timer = setTimeout(() => setImmediate(() => quiet.abort()), QUIET_MS);
    typing = (await nextInput(AbortSignal.any([signal, quiet.signal]))) !== undefined;
    clearTimeout(timer);
  }
}

async function inRawMode<Value>(read: () => Promise<Value>): Promise<Value> {
  process.stdin.setRawMode(true);
  try {
    return await read();
  } finally {
    process.stdin.setRawMode(false);
  }
}

function erasePrompt(): void {
  cursorTo(process.stderr, 0);
  clearLine(process.stderr, 0);
}

/** One of `keys`, of which Ctrl-D counts as the last; or undefined once `signal` aborts. */
export function readKey(keys: string[], signal: AbortSignal): Promise<string | undefined> {
  return inRawMode(async () => {
    for (;;) {
      await discardTyping(signal);
      if (signal.aborted) return undefined;
      process.stderr.write(`Press ${keys.slice(0, -1).join(', ')} or ${keys.at(-1)}: `);
      const input = await nextInput(signal);
      erasePrompt();
      const key = input === CTRL_D ? keys.at(-1) : input?.trim();
      if (key && keys.includes(key)) return key;
    }
  });
}

/** Empty after Ctrl-D, and once `signal` aborts. */
export async function readLine(prompt: string, signal: AbortSignal): Promise<string> {
  await inRawMode(() => discardTyping(signal));
  if (signal.aborted) return '';
  const editor = createInterface({ input: process.stdin, output: process.stderr, prompt, signal });
  const line = await new Promise<string>((resolve) => {
    editor.once('line', resolve).once('close', () => resolve(''));
    editor.once('SIGINT', () => interrupt('SIGINT'));
    editor.prompt();
  });
  editor.close();
  erasePrompt();
  return line.trim();
}
