import type { Action, FileDiff, Preview } from './calls.ts';

export type GrantScope = 'chat' | 'target' | 'workspace' | 'everywhere';

/** A way to say "always" that is known to cover the call in hand. */
export interface GrantOffer {
  scope: GrantScope;
  /** For the button. Starts with "Always": "Always allow edit_file". */
  label: string;
  /** Exactly what is saved: "Sets edit_file to Full, in every workspace." */
  saves: string;
}

interface PromptBase {
  /** New for every prompt, also when one call asks again, so that an answer fits only what was shown. */
  id: string;
  callId: string;
  chatId?: string;
  workspace: string;
}

/** For a question that a running command raises, where the usual words would mislead. */
export interface Wording {
  /** How things stand, in place of whether it can be undone. */
  outlook: string;
  /** What the buttons do: "keep it", "revert it". */
  allow?: string;
  cancel?: string;
}

export interface Approval extends PromptBase {
  kind: 'approval';
  tool: string;
  action: Action;
  /** Why it asks: "edit_file is on Ask". */
  reason: string;
  /** It would ask even on Full. Such calls are answered one by one. */
  guarded: boolean;
  /** What it touches changed after an earlier preview, so it asks again. */
  replanned: boolean;
  undo: 'nothing-to-undo' | 'can-be-undone' | 'cannot-be-undone';
  wording?: Wording;
  preview?: Preview;
  /** How the tool's own description and schema have changed since it was allowed. */
  redefined?: FileDiff;
  /** It can be tried on a throw-away copy first. */
  canDryRun: boolean;
  /** The first is what "Always" saves; the scope menu has them all. Empty if nothing can lift the question. */
  grants: GrantOffer[];
}

export type ApprovalAnswer =
  | { choice: 'once' }
  | { choice: 'always'; scope: GrantScope }
  | { choice: 'cancel'; note?: string };

/** A question from the model's `ask_user`, or from an MCP server. Any text is a valid answer. */
export interface Question extends PromptBase {
  kind: 'question';
  /** Who asks, if not the model. */
  asker?: string;
  question: string;
  options: string[];
}

export type Prompt = Approval | Question;
