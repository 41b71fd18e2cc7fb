// A script, reduced to what decides which commands it runs.

export interface Piece {
  /** `number` and `output` are computed: from arithmetic, or from a command or an expansion with an operator. */
  kind: 'text' | 'variable' | 'number' | 'output';
  /** Text without its quoting; anything else as written. */
  text: string;
  quoted: boolean;
  variable?: string;
}

export interface Word {
  source: string;
  pieces: Piece[];
  /** What runs when the word is expanded. */
  inner: Statement[];
}

export interface Redirect {
  descriptor: string;
  operator: string;
  /** For a here-document, its body. */
  target: Word;
}

interface Placed {
  /** It reads the output of the statement before it. */
  piped?: boolean;
  background?: boolean;
}

export interface Command extends Placed {
  kind: 'command';
  text: string;
  assignments: Word[];
  words: Word[];
  redirects: Redirect[];
}

/** A subshell, braces, a loop, a conditional or a function. */
export interface Group extends Placed {
  kind: 'group';
  body: Statement[];
  redirects: Redirect[];
  subshell?: boolean;
  functionName?: string;
}

/** Words that are expanded and not run, such as those of a `for` loop, which gives them to its variable. */
export interface Values extends Placed {
  kind: 'values';
  words: Word[];
  variable?: string;
}

/** Bash evaluates the values of the variables named here, and a value such as `a[$(…)]` runs a command. */
export interface Arithmetic extends Placed {
  kind: 'arithmetic';
  text: string;
  expression: string;
}

/** Text that could not be read with certainty. */
export interface Unreadable extends Placed {
  kind: 'unreadable';
  text: string;
  reason: string;
}

export type Statement = Command | Group | Values | Arithmetic | Unreadable;

/** Thrown where bash might read the text otherwise than we do. The message completes "because …". */
export class Doubt extends Error {}

export const ASSIGNMENT = /^([A-Za-z_]\w*)(?:\[([^\]]*)\])?(\+?)=/;

export const RESERVED = new Set(
  'if then elif else fi for select while until do done case esac in function coproc { } ! [[ ]]'.split(' '),
);

export const emptyWord = (): Word => ({ source: '', pieces: [], inner: [] });
