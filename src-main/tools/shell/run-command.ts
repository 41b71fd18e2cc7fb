import { basename } from 'node:path';
import { count } from '#main/common/words.ts';
import type { Plan, Prepared, Result, RunContext } from '#main/gate/tool.ts';
import { commandEnvironment, findBash } from '#main/shell/environment.ts';
import { settles, type Launched, type Program } from '#main/shell/launch.ts';
import { Output, type Excerpt } from '#main/shell/output.ts';
import type { Confinement } from '#main/shell/sandbox/sandbox.ts';
import type { Location } from '#main/workspace/locate.ts';
import { expectType } from '#main/workspace/open.ts';
import type { CommandPreview } from '#preload/calls.ts';

/** A background command that fails at once should say so in its own result. */
const BACKGROUND_WAIT_MS = 700;
const LIVE_EVERY_MS = 100;
const LIVE_BYTES = 4000;
const LOG_BYTES = 2 ** 18;
/** Kept free for the status line and the notices. */
const RESERVED_CHARS = 3000;

const SIGNS_OF_THE_SANDBOX =
  /read-only file system|permission denied|operation not permitted|resource busy|network is unreachable|could not resolve|name resolution|could not lock config|EROFS|EACCES|EBUSY|ENOTFOUND|EAI_AGAIN|ENETUNREACH|^bwrap:/im;

const SANDBOX_ADVICE =
  'The sandbox may have blocked this. It writes only to the workspace and $TMPDIR, keeps protected files and git’s configuration read-only, ' +
  'hides secrets and the user’s other folders, and reaches other hosts only through its HTTP proxy. ' +
  'If the command needs more, call again with outside_sandbox: true, and the user will be asked.';

type CutOff = 'stopped' | 'timeout' | 'background';

interface Planned extends Plan {
  shown: CommandPreview;
  cwd: Location;
  timeout: number;
  excerpt: Excerpt;
}

interface Ready extends Prepared {
  launch: Program;
}

/** Git Bash reads its command line by rules of its own, which would halve a line's backslashes. */
function handOver(line: string): { script: string; env?: NodeJS.ProcessEnv } {
  return process.platform === 'win32'
    ? { script: 'eval "unset SLUICE_LINE; $SLUICE_LINE"', env: { SLUICE_LINE: line } }
    : { script: line };
}

export async function prepareCommand({ shown, cwd, timeout }: Planned): Promise<Ready> {
  await expectType(cwd, 'folder');
  const { script, env } = handOver(shown.line);
  // Without `--norc`, bash takes Node's pipes for a remote login and reads the user's start-up file.
  const argv = [findBash(), '--norc', '-c', '--', script];
  const launch = { argv, cwd: cwd.path, env: { ...(await commandEnvironment()), ...env }, merged: true };
  return { preview: shown, launch, rehearsal: { program: launch, timeoutMs: timeout * 1000 } };
}

/** Shows the output as it comes, until there is an exit code or a reason to wait no longer. */
async function watch(
  launched: Launched,
  output: Output,
  { shown, timeout }: Planned,
  context: RunContext,
): Promise<number | CutOff> {
  let shownBytes = 0;
  const live = setInterval(() => {
    if (output.bytes > shownBytes) context.progress(output.latest(LIVE_BYTES));
    shownBytes = output.bytes;
  }, LIVE_EVERY_MS);
  const { promise: cutOff, resolve: cut } = Promise.withResolvers<CutOff>();
  const cancelTimeout = shown.background ? undefined : context.after(timeout, () => cut('timeout'));
  const leaving = shown.background ? setTimeout(cut, BACKGROUND_WAIT_MS, 'background') : undefined;
  if (context.signal.aborted) cut('stopped');
  context.signal.addEventListener('abort', () => cut('stopped'));
  try {
    return await Promise.race([launched.finished, cutOff]);
  } finally {
    clearInterval(live);
    clearTimeout(leaving);
    cancelTimeout?.();
  }
}

function sandboxNotices({ hidden }: Confinement, line: string, printed: string): (string | false)[] {
  const blocked = SIGNS_OF_THE_SANDBOX.test(printed);
  const mentions = blocked ? `${line}\n${printed}` : line;
  const named = hidden.map(({ path }) => path).filter((path) => mentions.includes(basename(path)));
  return [
    named.length > 0 && `The sandbox hides the content of ${named.slice(0, 3).join(', ')}.`,
    blocked && SANDBOX_ADVICE,
  ];
}

export async function runCommand(plan: Planned & Ready, context: RunContext): Promise<Result> {
  const { shown, launch, timeout, excerpt } = plan;
  const { shell, confinement, limits, origin } = context;
  const { line, sandboxed, background } = shown;
  if (background) shell.background.expectRoom();
  const maxChars = Math.min(excerpt.maxChars, limits.resultChars - RESERVED_CHARS);
  const output = new Output(Math.max(maxChars, LOG_BYTES));
  const launched = await shell.launch(launch, confinement);
  output.follow(launched);
  const end = await watch(launched, output, plan, context);
  if (end === 'stopped' || end === 'timeout') await launched.stop();
  const livesOn = end === 'background' || (typeof end === 'number' && !(await settles(launched)));
  const id =
    livesOn &&
    shell.background.track(
      { command: line, workspace: origin.workspace, chatId: origin.chatId, sandboxed },
      launched,
      output,
    );

  const { text, isCut } = output.excerpt({ ...excerpt, maxChars });
  const where = sandboxed ? 'sandboxed' : 'not sandboxed';
  const status = {
    stopped: 'Stopped by the user',
    timeout: `Timed out after ${count(timeout, 'second')} and was ended; give a longer timeout, or use background`,
    background: `Running in the background as ${id}`,
  };
  const { maxChars: wantedChars, headLines, tailLines } = excerpt;
  const askedForLess = wantedChars !== Infinity || headLines !== undefined || tailLines !== undefined;
  const notices = [
    `${typeof end === 'number' ? `Exit code ${end}` : status[end]} (${where}).`,
    id && end !== 'background' && `It left processes running, as ${id}.`,
    id && 'Use read_command_log and stop_command.',
    isCut && !askedForLess && !limits.lifted && 'full_result: true keeps more of the output.',
    ...(confinement ? sandboxNotices(confinement, line, text) : []),
  ];
  return {
    output: text,
    notice: notices.filter(Boolean).join(' '),
    outcome: `${typeof end === 'number' ? `exit ${end}` : { stopped: 'stopped', timeout: 'timed out', background: id }[end]} · ${where}`,
    cutOff: end === 'stopped' || end === 'timeout' ? status[end] : undefined,
    lingering: livesOn ? launched.ended : undefined,
  };
}
