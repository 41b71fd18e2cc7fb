import { setTimeout } from 'node:timers/promises';
// The one way to run the system's git.
import { unlessAborted } from '#main/common/abort.ts';
import { codeOf } from '#main/common/errors.ts';
import { commandEnvironment, pathOutside } from './environment.ts';
import { settles } from './launch.ts';
import { Output } from './output.ts';
import { startProcess, type Process, type ProcessOptions } from './process.ts';
import type { Confinement } from './sandbox/sandbox.ts';
import type { Shell } from './shell.ts';

/** Settings that win over every configuration file. */
export type GitConfig = Record<string, string>;

/** Where git runs. Paths in arguments are relative to `folder`. */
export interface GitPlace {
  folder: string;
  /** If it is not `folder`. */
  workspace?: string;
  /** Undoes the filters that the repository's own configuration names. */
  filtersOff?: GitConfig;
}

export interface GitChangeOptions extends Pick<ProcessOptions, 'input' | 'env'> {
  config?: GitConfig;
}

export interface GitReadOptions {
  signal: AbortSignal;
  /** What ends a record: a line break, unless given. */
  separator?: '\0';
  /** A longer record may arrive cut short, though never to this length or less. */
  maxLength?: number;
}

/** Git ran, and said no. */
export class GitError extends Error {}

const MAX_RECORD_CHARS = 100_000;
const STOP_GRACE_MS = 2000;
const MAX_COMPLAINT_CHARS = 3000;

const SANDBOX_REMARK =
  '\nGit ran in the sandbox. If a hook or signing needs more, use execute_command with outside_sandbox.';

/** The other GIT_ variables could point git at another repository, index or program. */
const KEPT_VARIABLE =
  /^GIT_((AUTHOR|COMMITTER)_(NAME|EMAIL)|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|SS[HL](_.*)?)$/i;

/** Not for commands that change something: their hooks would inherit these, and quietly match no files. */
const READING: NodeJS.ProcessEnv = {
  GIT_LITERAL_PATHSPECS: '1',
  GIT_OPTIONAL_LOCKS: '0',
  // No transport has this name, so even a git that predates GIT_NO_LAZY_FETCH fetches nothing.
  GIT_ALLOW_PROTOCOL: 'none',
};

const ENVIRONMENT: NodeJS.ProcessEnv = {
  LANGUAGE: 'en',
  GIT_NO_LAZY_FETCH: '1',
  // Nobody is there to answer, so whatever would ask fails instead.
  GIT_EDITOR: 'false',
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS: 'false',
  SSH_ASKPASS_REQUIRE: 'force',
  GPG_TTY: undefined,
};

const CONFIG: GitConfig = {
  // Empty, since before 2.35 git took "false" for a program's name.
  'core.fsmonitor': '',
  'core.quotePath': 'false',
  'color.ui': 'never',
  'diff.autoRefreshIndex': 'false',
  'diff.suppressBlankEmpty': 'false',
  'i18n.logOutputEncoding': 'UTF-8',
  'log.showSignature': 'false',
  'submodule.recurse': 'false',
  // Housekeeping would go on in the background after the call.
  'gc.auto': '0',
  'maintenance.auto': 'false',
};

/** Settings go here and not in arguments, where a name with `=` would split and a password would show. */
function environment({ config, env }: Pick<GitChangeOptions, 'config' | 'env'>): NodeJS.ProcessEnv {
  const dropped = Object.keys(process.env).filter((name) => /^GIT_/i.test(name) && !KEPT_VARIABLE.test(name));
  const settings = Object.entries({ ...CONFIG, ...config });
  return {
    ...Object.fromEntries(dropped.map((name) => [name, undefined])),
    ...ENVIRONMENT,
    ...env,
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
  };
}

const commandLine = (folder: string, args: readonly string[]): string[] => [
  '--no-pager',
  '-C',
  folder,
  ...args,
];

async function* split(child: Process, options: GitReadOptions): AsyncGenerator<string[]> {
  const { separator = '\n', maxLength = MAX_RECORD_CHARS } = options;
  let partial = '';
  for await (const chunk of child.stdout.setEncoding('utf8')) {
    const records = (chunk as string).split(separator);
    records[0] = partial.length > maxLength ? partial : partial + records[0];
    partial = records.pop() ?? '';
    yield records;
  }
  if (partial) yield [partial];
}

/** Reads git's output and sees it to its end. If it must be stopped, it gets time to remove its lock files. */
async function follow(
  child: Process,
  options: GitReadOptions,
  visit: (record: string) => boolean,
): Promise<void> {
  const { signal } = options;
  const { promise: stopped, resolve } = Promise.withResolvers<undefined>();
  const stop = (): void => {
    child.stop();
    resolve(setTimeout(STOP_GRACE_MS, undefined, { ref: false }));
  };
  signal.addEventListener('abort', stop);
  try {
    for await (const records of split(child, options)) if (!records.every(visit)) return stop();
    const end = await Promise.race([child.ended, stopped]);
    if (end?.code !== 0) throw new GitError(end?.stderr.replace(/^(fatal|error): /gm, '') || 'Git failed.');
  } catch (error) {
    stop();
    signal.throwIfAborted();
    if (codeOf(error) !== 'ENOENT') throw error;
    throw new Error('Git is not installed, or is not on the PATH. Install it from git-scm.com.', {
      cause: error,
    });
  } finally {
    signal.removeEventListener('abort', stop);
    await Promise.race([child.ended.catch(() => {}), stopped]);
  }
}

/**
 * For commands that only read. Gives `visit` each record until it returns false, in bounded memory.
 * A command that compares files also needs `--ignore-submodules=dirty`, or git would run again inside
 * each submodule, on that one's configuration.
 */
export async function streamGit(
  { folder, workspace = folder, filtersOff }: GitPlace,
  args: readonly string[],
  options: GitReadOptions,
  visit: (record: string) => boolean,
): Promise<void> {
  options.signal.throwIfAborted();
  const env = environment({ env: { ...READING, PATH: pathOutside(workspace) }, config: filtersOff });
  await follow(startProcess('git', commandLine(folder, args), { env }), options, visit);
}

/** All the records of a command that only reads. */
export async function readGit(
  place: GitPlace,
  args: readonly string[],
  options: GitReadOptions,
): Promise<string[]> {
  const records: string[] = [];
  await streamGit(place, args, options, (record) => records.push(record) > 0);
  return records;
}

/** The running call's own means of starting a program. */
export interface GitRunner {
  shell: Shell;
  confinement: Confinement | undefined;
  signal: AbortSignal;
}

/**
 * For every command that changes something, and so may run hooks and filters: in the sandbox, given a
 * confinement. Its output is dropped. A pathspec needs `:(literal)` in front.
 */
export async function changeWithGit(
  { folder, workspace = folder }: GitPlace,
  args: readonly string[],
  { shell, confinement, signal }: GitRunner,
  options: GitChangeOptions = {},
): Promise<void> {
  signal.throwIfAborted();
  const env = { ...(await commandEnvironment()), ...environment(options) };
  if (!confinement) env.PATH = pathOutside(workspace, env.PATH);
  const program = {
    argv: ['git', ...commandLine(folder, args)],
    cwd: folder,
    env,
    input: options.input,
    merged: false,
  };
  const launched = await shell.launch(program, confinement);
  const complaints = new Output(MAX_COMPLAINT_CHARS);
  launched.stdout.resume();
  launched.stderr.on('data', (chunk: Buffer) => complaints.add(chunk));
  try {
    const code = await unlessAborted(launched.finished, signal);
    await settles(launched);
    if (code === 0) return;
    const { text } = complaints.excerpt({ maxChars: MAX_COMPLAINT_CHARS });
    const where = confinement ? SANDBOX_REMARK : '';
    throw new GitError((text.trim().replace(/^(fatal|error): /gm, '') || 'Git failed.') + where);
  } finally {
    // Whatever a hook left behind ends with it.
    await launched.stop();
  }
}
