import { messageOf } from '#main/common/errors.ts';
import type { Approver, OpenApproval, OpenQuestion } from '#main/gate/approver.ts';
import type { ApprovalAnswer } from '#preload/prompts.ts';
import { interrupt } from './exit.ts';
import { readKey, readLine } from './keyboard.ts';
import { note, oneLine } from './output.ts';
import { approvalLines, describeAction, showDryRun } from './rows.ts';

const WITHDRAWN = 'This no longer needs an answer.';

async function rehearse({ prompt, closed, dryRun }: OpenApproval): Promise<void> {
  note('Running on a throw-away copy…', 'dim');
  try {
    showDryRun(await dryRun());
  } catch (error) {
    if (closed.aborted) return;
    note(`The dry run failed, and changed nothing: ${messageOf(error)}`, 'red');
  }
  note(`${describeAction(prompt.action)}?`, 'bold');
}

async function putApproval(approval: OpenApproval): Promise<void> {
  const { prompt, closed, answer } = approval;
  const [grant] = prompt.grants;
  const { allow, cancel } = prompt.wording ?? {};
  const choices = new Map<string, [label: string, answer: ApprovalAnswer]>();
  choices.set('1', [allow ? `Allow once: ${allow}` : 'Allow once', { choice: 'once' }]);
  if (grant) choices.set('2', [`${grant.label}. ${grant.saves}`, { choice: 'always', scope: grant.scope }]);
  choices.set('3', [cancel ? `Cancel: ${cancel}` : 'Cancel', { choice: 'cancel' }]);

  note('');
  for (const line of approvalLines(prompt)) note(...line);
  for (const [key, [label]] of choices) note(`  ${key}  ${oneLine(label)}`);
  if (prompt.canDryRun) note('  d  Dry run: try it on a throw-away copy, with no network');

  const keys = [...(prompt.canDryRun ? ['d'] : []), ...choices.keys()];
  while (!closed.aborted) {
    const key = await readKey(keys, closed);
    if (key === 'd') {
      await rehearse(approval);
      continue;
    }
    const chosen = choices.get(key ?? '');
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

async function putQuestion({ prompt, closed, reply }: OpenQuestion): Promise<void> {
  const { asker = 'The model', question, options } = prompt;
  note(`\n${asker} asks: ${question}`, 'bold');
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
