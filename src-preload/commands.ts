// A command line, taken apart into the commands that it would run.

/** One word of a command, as a rule's pattern sees it. */
export interface Term {
  /** Without its quoting. Variables, substitutions and globs stay as written. */
  text: string;
  /** The shell acts on it: it is expanded, or it is an assignment or a redirect. */
  live?: boolean;
  /** A `*` does not stand for it. An allow rule has to spell it out. */
  guarded?: boolean;
}

export type Pattern = (Term | '*')[];

export interface CommandPart {
  /** As written. */
  text: string;
  /** The program and its arguments, without quoting. Empty for a bare assignment or redirect. */
  words: string[];
  /** Why it is refused at every level, and what to do instead. */
  blocked?: string;
  /** Why it could not be analysed. No pattern can vouch for such a part. */
  opaque?: string;
  /** What an allow rule may match: its assignments, words and redirects, then the same inside each wrapper. */
  spellings: Term[][];
  /** What deny and ask rules match: `words` with the variables that the line sets, and null for an unknown word. */
  expected: (string | null)[];
  /** What `tools.shell_allowlist` must hold for it to run. */
  programs: string[];
  /** What "Always" may save, widest first. */
  proposals: Pattern[];
  /** Set if it needs no rule of its own, like the `cd` before a real command. */
  harmless?: {
    /** The spellings of that real command: a rule that covers it covers this part too. */
    beside: Term[][];
    /** It is a `cd` that may lead out of the workspace. */
    strays: boolean;
  };
}
