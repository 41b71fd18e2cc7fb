import { Emitter } from '#main/common/emitter.ts';
import type { Approver, OpenApproval, OpenQuestion, SavedGrant } from '#main/gate/approver.ts';
import type { ApprovalAnswer, Prompt } from '#preload/prompts.ts';

/** The window's approver: everything that waits for the user, by id, oldest first. */
export class PromptQueue implements Approver {
  readonly changed = new Emitter<Prompt[]>();
  readonly opened = new Emitter<Prompt>();
  readonly #open = new Map<string, OpenApproval | OpenQuestion>();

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
