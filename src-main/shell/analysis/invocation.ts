// A command as it would be started: its words resolved as far as the line itself allows.
import type { Piece } from './syntax.ts';

export interface Surroundings {
  cwd: string;
  workspace: string;
  sluiceHome: string;
  ownPids: number[];
  ownPorts: number[];
}

export interface Arg {
  /** Without quoting. Variables, substitutions and globs stay as written. */
  text: string;
  /** What it most likely comes to, given the variables that the line has set. Globs stay as written. */
  value: string | undefined;
  /** As written, unless it is one of several that braces make. */
  source?: string;
  pieces: Piece[];
  /** It holds a variable or a substitution. */
  dynamic: boolean;
  glob: boolean;
  mayBeOption: boolean;
  /** The commands whose output goes into it. */
  sources: Invocation[];
}

export interface Input {
  /** The commands whose output it reads. */
  sources: Invocation[];
  /** A here-document or here-string. */
  document?: Arg;
  file?: Arg;
}

export interface Invocation {
  text: string;
  /** The program's plain name: no folder, no `.exe`, in lower case. */
  name: string;
  assignments: Arg[];
  args: Arg[];
  redirects: { descriptor: string; operator: string; target: Arg }[];
  /** With forward slashes. Unknown after a `cd` to a computed place. */
  cwd: string | undefined;
  input: Input;
  /** The wrapper that starts it with some of its own arguments. */
  launcher?: Invocation;
  launch?: Launch;
  opaque?: string;
  /** For arithmetic, which is no command but can hide one. */
  expression?: string;
  /** It is a function starting copies of itself. */
  multiplies?: boolean;
}

/** What a wrapper, a shell or an interpreter goes on to run. */
export interface Launch {
  commands: Arg[][];
  /** Shell code. */
  script?: Arg;
  /** Code in another language. */
  code?: Arg;
  /** The file that it runs. */
  file?: Arg;
  /** It runs what comes on standard input. */
  readsCode?: boolean;
  /** Its own arguments that choose or change what runs. */
  guarded: Arg[];
  /** Its own arguments, which must not split into more words. */
  own?: Arg[];
  /** It adds nothing that needs a rule of its own. */
  transparent?: boolean;
  /** It is a project's way to run a tool, and "Always" names both together. */
  runner?: boolean;
  folder?: Arg;
  opaque?: string;
}

export function literal(text: string): Arg {
  const pieces: Piece[] = [{ kind: 'text', text, quoted: true }];
  return { text, value: text, pieces, dynamic: false, glob: false, mayBeOption: false, sources: [] };
}

export const isLive = ({ dynamic, glob }: Arg): boolean => dynamic || glob;

export const likely = ({ value, text }: Arg): string => value ?? text;

export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(exe|cmd|bat|com)$/, '');
}

/** The invocation's arguments, without those that it hands on to a command that it launches. */
export function ownArgs({ args, launch }: Invocation): Arg[] {
  const handedOn = new Set(launch?.commands.flat().map(({ pieces }) => pieces));
  return args.slice(1).filter(({ pieces }) => !handedOn.has(pieces));
}

export const setOf = (names: string): Set<string> => new Set(names.trim().split(/\s+/));

/** A lookup table whose keys may each list several names. */
export function tableOf<Entry>(entries: Record<string, Entry>): Map<string, Entry> {
  return new Map(
    Object.entries(entries).flatMap(([names, entry]) => [...setOf(names)].map((name) => [name, entry])),
  );
}
