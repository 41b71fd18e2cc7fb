import { messageOf } from '#main/common/errors.ts';
import type { Approver, OpenApproval, OpenQuestion } from '#main/gate/approver.ts';
import type { ApprovalAnswer } from '#preload/prompts.ts';
import { interrupt } from './exit.ts';
import { readKey, readLine } from './keyboard.ts';
import { note, oneLine } from './output.ts';
import { describeAction, showPreview } from './rows.ts';

const WITHDRAWN = 'This no longer needs an answer.';

async function putApproval({ prompt, closed, answer }: OpenApproval): Promise<void> {
  const [grant] = prompt.grants;
  const choices = new Map<string, [label: string, answer: ApprovalAnswer]>();
  choices.set('1', ['Allow once', { choice: 'once' }]);
  if (grant) choices.set('2', [`${grant.label}. ${grant.saves}`, { choice: 'always', scope: grant.scope }]);
  choices.set('3', ['Cancel', { choice: 'cancel' }]);

  note('');
  if (prompt.preview) showPreview(prompt.preview);
  // Below the preview, which may be taller than the screen.
  note(`${describeAction(prompt.action)}?`, 'bold');
  const remarks = [
    `${prompt.reason}.`,
    prompt.replanned && 'It has changed since it was last shown.',
    prompt.undo === 'cannot-be-undone' && 'This cannot be undone.',
  ];
  note(oneLine(remarks.filter(Boolean).join(' ')), prompt.guarded ? 'yellow' : 'dim');
  for (const [key, [label]] of choices) note(`  ${key}  ${oneLine(label)}`);

  while (!closed.aborted) {
    const chosen = choices.get((await readKey([...choices.keys()], closed)) ?? '');
    if (!chosen || closed.aborted) break;
    try {
      await answer(chosen[1]);
      return;
    } catch (error) {
      note(messageOf(error), 'red');
    }
  }
  note(WITHDRAWN, 'dim');
}

async function putQuestion({ prompt: { question, options }, closed, reply }: OpenQuestion): Promise<void> {
  note(`\nThe model asks: ${question}`, 'bold');
  for (const [index, option] of options.entries()) note(`  ${index + 1}  ${oneLine(option)}`);
  const line = await readLine('Your answer (Enter skips): ', closed);
  if (closed.aborted) return note(WITHDRAWN, 'dim');
  reply((/^\d$/.test(line) && options[Number(line) - 1]) || line || null);
}

/** Puts prompts on the terminal, one at a time. */
export class TerminalApprover implements Approver {
  #queue = Promise.resolve();

  approve(approval: OpenApproval): void {
    void this.whenFree(() => (approval.closed.aborted ? undefined : putApproval(approval)));
  }

  ask(question: OpenQuestion): void {
    void this.whenFree(() => (question.closed.aborted ? undefined : putQuestion(question)));
  }

  /** Keeps other output from landing in the middle of a prompt. */
  whenFree(task: () => void | Promise<void>): Promise<void> {
    // Reading fails only if the terminal has gone, and then nobody will ever answer.
    return (this.#queue = this.#queue.then(task).catch(() => interrupt('SIGHUP')));
  }
}
