import { Emitter } from '#main/common/emitter.ts';
import type { Approver, OpenApproval, OpenQuestion, SavedGrant } from '#main/gate/approver.ts';
import type { ApprovalAnswer, Prompt } from '#preload/prompts.ts';
import type { DryRun } from '#preload/shell.ts';

/** The window's approver: everything that waits for the user, by id, oldest first. */
export class PromptQueue implements Approver {
  readonly changed = new Emitter<Prompt[]>();
  readonly opened = new Emitter<Prompt>();
  readonly #open = new Map<string, OpenApproval | OpenQuestion>();
  readonly #dryRuns = new Map<string, Promise<DryRun>>();

  get prompts(): Prompt[] {
    return Array.from(this.#open.values(), ({ prompt }) => prompt);
  }

  approve(approval: OpenApproval): void {
    this.#add(approval);
  }

  ask(question: OpenQuestion): void {
    this.#add(question);
  }

  async answer(promptId: string, answer: ApprovalAnswer): Promise<SavedGrant | null> {
    const open = this.#open.get(promptId);
    return open && 'answer' in open ? open.answer(answer) : null;
  }

  /** Joins a run that is under way. Null if the prompt closes first. */
  async dryRun(promptId: string): Promise<DryRun | null> {
    const open = this.#open.get(promptId);
    if (!open || !('dryRun' in open)) return null;
    const run = this.#dryRuns.get(promptId) ?? open.dryRun().finally(() => this.#dryRuns.delete(promptId));
    this.#dryRuns.set(promptId, run);
    return run.catch((error: unknown) => (open.closed.aborted ? null : Promise.reject(error)));
  }

  reply(promptId: string, text: string | null): void {
    const open = this.#open.get(promptId);
    if (open && 'reply' in open) open.reply(text);
  }

  #add(open: OpenApproval | OpenQuestion): void {
    this.#open.set(open.prompt.id, open);
    open.closed.addEventListener('abort', () => {
      this.#open.delete(open.prompt.id);
      this.changed.emit(this.prompts);
    });
    this.changed.emit(this.prompts);
    this.opened.emit(open.prompt);
  }
}
