import type { CommandPart } from '#preload/commands.ts';

export interface Surroundings {
  cwd: string;
  workspace: string;
  sluiceHome: string;
  ownPids: number[];
  ownPorts: number[];
}

/** Every command that the line would run, in order; always at least one. Runs nothing. */
export async function analyse(line: string, _surroundings: Surroundings): Promise<CommandPart[]> {
  const words = line.trim().split(/ +/);
  const terms = words.map((text) => ({ text }));
  const opaque = /^[\w ./-]+$/.test(line) ? undefined : 'it is more than plain words';
  const programs = words.slice(0, 1);
  return [{ text: line, words, opaque, spellings: [terms], expected: words, programs, proposals: [terms] }];
}
