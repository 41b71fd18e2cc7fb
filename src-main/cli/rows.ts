// Calls and previews in words.
import { count } from '#main/common/words.ts';
import type { Action, CallSummary, Preview } from '#preload/calls.ts';
import type { Approval } from '#preload/prompts.ts';
import type { DryRun } from '#preload/shell.ts';
import { note, oneLine, type Style } from './output.ts';

type Line = [text: string, style?: Style];

const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '\\': 'dim' };
const TODO_MARKS = { pending: '[ ]', in_progress: '[>]', done: '[x]' };

export function describeAction({ verb, past, subject }: Action, done = false): string {
  return oneLine([done ? past : verb, subject].filter(Boolean).join(' '));
}

/** "Read a.txt · 3 lines · Full". */
export function describeCall({ action, status, outcome, decider }: CallSummary): string {
  const parts = [describeAction(action, status === 'ok'), outcome, decider?.label];
  return oneLine(parts.filter(Boolean).join(' · '));
}

/** Whole, however long: what is not shown cannot be approved. */
function* previewLines(preview: Preview): Generator<Line> {
  if (preview.kind === 'text') yield [preview.text.replace(/^/gm, '  ')];
  if (preview.kind === 'command') {
    yield [preview.line.replace(/^/gm, '  ')];
    yield [oneLine(`  in ${preview.cwd}, ${preview.sandboxed ? 'sandboxed' : 'NOT sandboxed'}`), 'dim'];
    if (preview.parts.length < 2) return;
    for (const { text, verdict, label } of preview.parts) {
      yield [oneLine(`  - ${text} (${verdict === 'allow' ? label : 'needs approval'})`), 'dim'];
    }
    return;
  }
  if (preview.kind === 'todos') {
    for (const { status, text } of preview.todos) yield [`  ${TODO_MARKS[status]} ${oneLine(text)}`];
    return;
  }
  for (const { path, change, added, removed, hunks, remark } of preview.files ?? []) {
    yield [oneLine(`  ${change} ${path} +${added} −${removed}${remark ? ` (${remark})` : ''}`)];
    for (const { oldStart, newStart, lines } of hunks) {
      yield [`  @@ -${oldStart} +${newStart} @@`, 'cyan'];
      for (const line of lines) yield [`  ${line}`, LINE_STYLES[line.charAt(0)]];
    }
  }
}

export function showPreview(preview: Preview): void {
  for (const line of previewLines(preview)) note(...line);
}

/** All that the user must see before answering. The question comes below the preview, which may be tall. */
export function approvalLines(prompt: Approval): Line[] {
  const remarks = [
    `${[prompt.reason, prompt.wording?.outlook].filter(Boolean).join('; ')}.`,
    prompt.replanned && 'It has changed since it was last shown.',
    prompt.undo === 'cannot-be-undone' && 'This cannot be undone.',
  ];
  return [
    ...(prompt.redefined ? previewLines({ kind: 'diff', files: [prompt.redefined] }) : []),
    ...(prompt.preview ? previewLines(prompt.preview) : []),
    [`${describeAction(prompt.action)}?`, 'bold'],
    [oneLine(remarks.filter(Boolean).join(' ')), prompt.guarded ? 'yellow' : 'dim'],
  ];
}

export function showDryRun({ exitCode, output, files, total }: DryRun): void {
  // Marked, so that nothing it prints can pass for a line of the list.
  if (output) note(output.trimEnd().replace(/^/gm, '  | '), 'dim');
  showPreview({ kind: 'diff', files });
  note(
    `Dry run: ${exitCode === null ? 'timed out' : `exit ${exitCode}`}, would change ${count(total, 'file')}.`,
  );
}
