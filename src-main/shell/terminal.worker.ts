// Holds one terminal, in a process of its own. node-pty leaves a terminal's descriptor open to every
// program that its process starts later: from Sluice's own process, the model's commands could type into it.
import type { IPty } from 'node-pty';
import { messageOf } from '#main/common/errors.ts';
import { firstLine } from '#main/common/words.ts';
import type { TerminalSize } from '#preload/terminal.ts';
import { endTree } from './tree.ts';

/** Output is gathered for this long, so that a flood is a few large messages. */
const GATHER_MS = 4;

export interface Start extends TerminalSize {
  type: 'start';
  program: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export type Order =
  | Start
  | { type: 'write'; text: string; binary?: boolean }
  | ({ type: 'resize' } & TerminalSize)
  | { type: 'pause' | 'resume' };

export type Report =
  | { type: 'started' }
  | { type: 'failed'; reason: string }
  | { type: 'output'; text: string }
  | { type: 'ended'; exitCode: number };

const started = Promise.withResolvers<void>();
let terminal: IPty | undefined;
let gathered = '';

function report(message: Report): void {
  // It fails only once Sluice has gone, which `disconnect` sees to.
  process.send?.(message, () => {});
}

function flush(): void {
  if (gathered) report({ type: 'output', text: gathered });
  gathered = '';
}

async function start({ program, args, cwd, env, columns, rows }: Start): Promise<void> {
  const { spawn } = await import('node-pty').catch((error: unknown) => {
    throw new Error(
      'Terminals need node-pty, which is not built. Run `npm run setup` in Sluice’s folder: it says what is missing. ' +
        `(${firstLine(messageOf(error), 80)})`,
    );
  });
  terminal = spawn(program, args, { name: 'xterm-256color', cwd, env, cols: columns, rows });
  terminal.onData((text) => {
    if (!gathered) setTimeout(flush, GATHER_MS);
    gathered += text;
  });
  terminal.onExit(({ exitCode, signal }) => {
    terminal = undefined;
    flush();
    report({ type: 'ended', exitCode: signal ? 128 + signal : exitCode });
  });
  report({ type: 'started' });
  started.resolve();
}

async function obey(order: Order): Promise<void> {
  if (order.type === 'start') return start(order);
  // The user may be typing already.
  await started.promise;
  if (order.type === 'write') terminal?.write(Buffer.from(order.text, order.binary ? 'latin1' : 'utf8'));
  else if (order.type === 'resize') terminal?.resize(order.columns, order.rows);
  else terminal?.[order.type]();
}

async function hangUp(): Promise<void> {
  if (!terminal) return;
  const { pid } = terminal;
  // A shell ignores a plain request to end, and on this one saves its history.
  terminal.kill();
  await endTree(pid);
}

process.on('message', (order: Order) => {
  obey(order).catch((error: unknown) => report({ type: 'failed', reason: messageOf(error) }));
});
// Also when Sluice is killed outright.
process.on('disconnect', () => void hangUp().finally(() => process.exit()));
