import { UsageError } from '#main/common/errors.ts';
import { count } from '#main/common/words.ts';
import type { ChangeStore } from '#main/store/changes.ts';
import { locate } from '#main/workspace/locate.ts';
import type { ChangeSelection, UndoConflict, UndoRequest, UndoResult } from '#preload/changes.ts';
import { catchSignals, EXIT, interrupted } from '../exit.ts';
import { hasTerminal, readKey } from '../keyboard.ts';
import { note, oneLine, print, printJson } from '../output.ts';
import type { CommonOptions } from '../program.ts';
import { showPreview } from '../rows.ts';
import { withCore } from '../with-core.ts';

interface UndoOptions extends CommonOptions {
  redo?: boolean;
  keep?: boolean;
  overwrite?: boolean;
  file?: string;
  call?: string;
}

type Direction = UndoRequest['direction'];
type Choice = UndoRequest['onConflict'];

const STATUSES = { ok: EXIT.done, error: EXIT.failed, refused: EXIT.refused };

/** With no key, it selects nothing. */
async function select(
  changes: ChangeStore,
  workspace: string,
  direction: Direction,
  { call, file }: UndoOptions,
): Promise<ChangeSelection> {
  const whole = call === undefined ? { turnId: changes.latestTurn(workspace, direction) } : { callId: call };
  const paths = new Set((await changes.select(workspace, whole)).map(({ path }) => path));
  if (call !== undefined && paths.size === 0)
    throw new UsageError(
      `No change by the call ${call} is kept in ${workspace}. \`sluice log\` lists the calls.`,
    );
  if (file === undefined || paths.size === 0) return whole;
  // The name of a link means the link where that is what changed, and otherwise what it leads to.
  const path = [false, true]
    .map((follow) => locate(workspace, file, { follow }).path)
    .find((one) => paths.has(one));
  if (path) return { ...whole, path };
  throw new UsageError(
    `${call === undefined ? 'The last turn' : 'That call'} did not change ${file}. Find the call that did with \`sluice log\`, and give it as --call.`,
  );
}

const describeConflict = ({ shown, reason }: UndoConflict): string => oneLine(`${shown} ${reason}`);

async function askAbout(conflicts: UndoConflict[], direction: Direction): Promise<Choice> {
  for (const conflict of conflicts) {
    note(describeConflict(conflict), 'yellow');
    if (conflict.diff) showPreview({ kind: 'diff', files: [conflict.diff] });
  }
  const choices = new Map<string, [label: string, choice: Choice]>();
  choices.set('1', [
    `Leave ${conflicts.length === 1 ? 'this file' : 'these files'}, and ${direction} the rest`,
    'skip',
  ]);
  if (conflicts.some(({ overwritable }) => overwritable))
    choices.set('2', ['Overwrite, as shown', 'overwrite']);
  choices.set('3', ['Cancel', 'stop']);
  for (const [key, [label]] of choices) note(`  ${key}  ${label}`);
  return choices.get((await readKey([...choices.keys()], interrupted)) ?? '')?.[1] ?? 'stop';
}

function conclude(
  { restored, conflicts }: UndoResult,
  direction: Direction,
  choice: Choice,
): { status: keyof typeof STATUSES; output: string } {
  const listed = (lines: string[]): string => lines.map((line) => `\n  ${line}`).join('');
  const left = listed(conflicts.map(describeConflict));
  if (conflicts.length > 0 && choice === 'stop') {
    const overwrite = conflicts.some(({ overwritable }) => overwritable) ? '; --overwrite replaces it' : '';
    const advice = `--keep leaves what is in conflict and ${direction}es the rest${overwrite}.`;
    return { status: 'refused', output: `Nothing was changed, because:${left}\n${advice}` };
  }
  const done = `${direction === 'undo' ? 'Undid' : 'Redid'} the changes to ${count(restored.length, 'path')}:`;
  const parts = [
    restored.length > 0 && done + listed(restored.map(oneLine)),
    left && `Left unchanged:${left}`,
  ];
  return {
    status: left && choice === 'overwrite' ? 'error' : 'ok',
    output: parts.filter(Boolean).join('\n') || `There is nothing to ${direction}.`,
  };
}

export function undo(options: UndoOptions): Promise<number> {
  return withCore(options, async (core, workspace) => {
    // Ctrl-C must not leave the files half restored.
    catchSignals();
    const direction = options.redo ? 'redo' : 'undo';
    const selection = await select(core.store.changes, workspace, direction, options);
    const apply = (onConflict: Choice): Promise<UndoResult> =>
      core.undo.apply(workspace, { selection, direction, onConflict });

    let choice: Choice = options.keep ? 'skip' : options.overwrite ? 'overwrite' : 'stop';
    let result = await apply(choice);
    if (choice === 'stop' && result.conflicts.length > 0 && hasTerminal()) {
      choice = await askAbout(result.conflicts, direction);
      if (interrupted.aborted) return interrupted.reason;
      if (choice !== 'stop') result = await apply(choice);
    }

    const { status, output } = conclude(result, direction, choice);
    if (options.json) printJson({ status, output, ...result });
    else (status === 'ok' ? print : note)(output);
    return STATUSES[status];
  });
}
