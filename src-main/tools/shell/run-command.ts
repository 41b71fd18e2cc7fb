import { setTimeout } from 'node:timers/promises';
import { count } from '#main/common/words.ts';
import type { Plan, Prepared, Result, RunContext } from '#main/gate/tool.ts';
import { commandEnvironment, findBash } from '#main/shell/environment.ts';
import { settles, type Program } from '#main/shell/launch.ts';
import { Output, type Excerpt } from '#main/shell/output.ts';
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
  'The sandbox may have blocked this. It writes only to the workspace and /tmp, keeps protected files and git’s configuration read-only, ' +
  'hides secrets and the user’s other folders, and reaches other hosts only through its HTTP proxy. ' +
  'If the command needs more, call again with outside_sandbox: true, and the user will be asked.';

interface Planned extends Plan {
  shown: CommandPreview;
  cwd: Location;
  timeout: number;
  excerpt: Excerpt;
}

interface Ready extends Prepared {
  launch: Program;
}

export async function prepareCommand({ shown, cwd, timeout }: Planned): Promise<Ready> {
  await expectType(cwd, 'folder');
  // Without `--norc`, bash takes Node's pipes for a remote login and reads the user's start-up file.
  const argv = [findBash(), '--norc', '-c', '--', shown.line];
  const launch = { argv, cwd: cwd.path, env: await commandEnvironment(), merged: true };
  return { preview: shown, launch, rehearsal: { program: launch, timeoutMs: timeout * 1000 } };
}

export async function runCommand(
  { shown, launch, timeout, excerpt }: Planned & Ready,
  context: RunContext,
): Promise<Result> {
  const { shell, confinement, limits, signal, origin } = context;
  const { line, sandboxed, background } = shown;
  if (background) shell.background.expectRoom();
  const maxChars = Math.min(excerpt.maxChars, limits.resultChars - RESERVED_CHARS);
  const output = new Output(Math.max(maxChars, LOG_BYTES));
  const launched = await shell.launch(launch, confinement);
  for (const stream of [launched.stdout, launched.stderr])
    stream.on('data', (chunk: Buffer) => output.add(chunk));

  let shownBytes = 0;
  const live = setInterval(() => {
    if (shownBytes < (shownBytes = output.bytes)) context.progress(output.latest(LIVE_BYTES));
  }, LIVE_EVERY_MS);
  const { promise: cutOff, resolve: cut } = Promise.withResolvers<'stopped' | 'timeout' | 'background'>();
  const cancelTimeout = background ? undefined : context.after(timeout, () => cut('timeout'));
  if (background) void setTimeout(BACKGROUND_WAIT_MS).then(() => cut('background'));
  if (signal.aborted) cut('stopped');
  signal.addEventListener('abort', () => cut('stopped'));
  const end = await Promise.race([launched.finished, cutOff]);
  clearInterval(live);
  cancelTimeout?.();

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
  const hidden =
    confinement?.hidden.filter(({ path }) => line.includes(path.slice(path.search(/[^\\/]*$/)))) ?? [];
  const notices = [
    `${typeof end === 'number' ? `Exit code ${end}` : status[end]} (${where}).`,
    id && end !== 'background' && `It left processes running, as ${id}.`,
    id && 'Use read_command_log and stop_command.',
    isCut &&
      excerpt.maxChars === Infinity &&
      !limits.lifted &&
      excerpt.headLines === undefined &&
      excerpt.tailLines === undefined &&
      'full_result: true keeps more of the output.',
    hidden.length > 0 &&
      `The sandbox hides the content of ${hidden
        .map(({ path }) => path)
        .slice(0, 3)
        .join(', ')}.`,
    sandboxed && SIGNS_OF_THE_SANDBOX.test(text) && SANDBOX_ADVICE,
  ];
  return {
    output: text,
    notice: notices.filter(Boolean).join(' '),
    outcome: `${typeof end === 'number' ? `exit ${end}` : { stopped: 'stopped', timeout: 'timed out', background: id }[end]} · ${where}`,
    cutOff: end === 'stopped' || end === 'timeout' ? status[end] : undefined,
    lingering: livesOn ? launched.ended : undefined,
  };
}
