import type { Action, Preview } from './calls.ts';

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
  preview?: Preview;
  /** It can be tried on a throw-away copy first. */
  canDryRun: boolean;
  /** The first is what "Always" saves; the scope menu has them all. Empty if nothing can lift the question. */
  grants: GrantOffer[];
}

export type ApprovalAnswer =
  | { choice: 'once' }
  | { choice: 'always'; scope: GrantScope }
  | { choice: 'cancel'; note?: string };

/** The model's own question, from `ask_user`. Any text is a valid answer. */
export interface Question extends PromptBase {
  kind: 'question';
  question: string;
  options: string[];
}

export type Prompt = Approval | Question;
