// The user's own terminals. No tool leads to them.

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface TerminalInfo {
  id: string;
  workspace: string;
  /** The shell's name: "bash". */
  name: string;
}

export interface TerminalRequests {
  /**
   * For a fresh page: the terminals that are open, each with the end of its output. Events follow from
   * here on.
   */
  'terminal.attach': () => { screenReader: boolean; terminals: (TerminalInfo & { recent: string })[] };
  /** Starts the user's shell in the workspace. The page names it, and so is ready for its first output. */
  'terminal.open': (request: { id: string } & TerminalSize) => TerminalInfo;
  /** `binary` text holds one byte in each character. */
  'terminal.write': (request: { id: string; text: string; binary?: boolean }) => void;
  'terminal.resize': (request: { id: string } & TerminalSize) => void;
  /** The page has taken in this much more output. A program that gets far ahead of it is made to wait. */
  'terminal.acknowledge': (request: { id: string; length: number }) => void;
  /** Ends the shell and all that runs in it. */
  'terminal.close': (request: { id: string }) => void;
}

export type TerminalEvent =
  | { type: 'terminal-output'; id: string; text: string }
  /** `exitCode` is null if the shell did not say. */
  | { type: 'terminal-ended'; id: string; exitCode: number | null };
