import { count } from '#main/common/words.ts';
import type { CommandPart } from '#preload/commands.ts';
import type { Surroundings } from './invocation.ts';

export type { Surroundings };

/** Linux passes no longer argument than 128 KB to bash. */
const MAX_LENGTH = 100_000;
/** Time can grow with the square of the length and of the number of commands. Past these, a worker does it. */
const MAX_INLINE_LENGTH = 400;
const MAX_INLINE_OPERATORS = 32;
const WORKER_TIMEOUT_MS = 10_000;

function wholeLine(text: string, details: Partial<CommandPart>): CommandPart {
  return { text, words: [], spellings: [[]], expected: [], programs: [], proposals: [], ...details };
}

async function partsOf(line: string, surroundings: Surroundings): Promise<CommandPart[]> {
  if (line.length <= MAX_INLINE_LENGTH && line.split(/[;&|(`\n]|eval/).length <= MAX_INLINE_OPERATORS)
    return (await import('./examine.worker.ts')).examine({ line, surroundings });
  const { offload } = await import('./offloaded.ts');
  const signal = AbortSignal.timeout(WORKER_TIMEOUT_MS);
  return offload('examine', { line, surroundings }, signal).catch((error: unknown) => {
    if (!signal.aborted && !(error instanceof RangeError)) throw error;
    return [wholeLine(line, { opaque: 'it is too intricate' })];
  });
}

/** Every command that the line would run, in order; always at least one. Runs nothing, and reads no file of the user's. */
export async function analyse(line: string, surroundings: Surroundings): Promise<CommandPart[]> {
  if (line.length > MAX_LENGTH) {
    const blocked = `A command may have ${count(MAX_LENGTH, 'character')} at most. Put long text in a file with write_file.`;
    return [wholeLine(line, { blocked })];
  }
  const { cwd, workspace, sluiceHome, ownPids, ownPorts } = surroundings;
  const parts = await partsOf(line, { cwd, workspace, sluiceHome, ownPids, ownPorts });
  if (parts.length > 0) return parts;
  const terms = [{ text: line.trim() }];
  return [wholeLine(line, { spellings: [terms], proposals: [terms] })];
}
