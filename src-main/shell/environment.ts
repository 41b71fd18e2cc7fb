import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { newId } from '#main/common/ids.ts';
import { looksSecret } from '#main/common/secret-names.ts';
import { realPathOrSame } from '#main/workspace/locate.ts';
import { isInside } from '#main/workspace/paths.ts';
import { inheritedEnvironment, startProcess } from './process.ts';

const LOGIN_TIMEOUT_MS = 5000;

/** What Electron and `npm start` add, which would point a project's own tools at Sluice. */
const LAUNCHER_NAME =
  /^(npm_(package|lifecycle)_.*|npm_(command|execpath|node_execpath)|npm_config_(local_prefix|prefix|user_agent)|INIT_CWD|CHROME_DESKTOP|OLDPWD)$/;

/** Nobody is there to type, page or edit. `false` as the editor makes git stop and say so. */
const UNATTENDED = {
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  MANPAGER: 'cat',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'false',
  GIT_SEQUENCE_EDITOR: 'false',
  GIT_MERGE_AUTOEDIT: 'no',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  DEBIAN_FRONTEND: 'noninteractive',
  PYTHONUNBUFFERED: '1',
};

const foldersOf = (path: string | undefined): string[] =>
  (path ?? '').split(delimiter).filter((folder) => isAbsolute(folder));

/** For a program that runs outside the sandbox unasked: a command may have put its own `git` in a project's `bin`. */
export function pathOutside(workspace: string, path = process.env.PATH): string {
  return foldersOf(path)
    .filter((folder) => !isInside(workspace, realPathOrSame(folder)))
    .join(delimiter);
}

/** An app started from a dock or a menu lacks what the user's start-up files add to PATH. */
async function loginPath(): Promise<string[]> {
  if (process.platform === 'win32') return [];
  const mark = newId();
  const script = `echo ${mark}; /usr/bin/printenv PATH; echo ${mark}`;
  const signal = AbortSignal.timeout(LOGIN_TIMEOUT_MS);
  const shell = startProcess(process.env.SHELL || '/bin/sh', ['-i', '-l', '-c', script], {
    signal,
    ownSession: true,
  });
  // A start-up file may leave a child that holds the output open, or ignore being stopped.
  signal.addEventListener('abort', () => shell.stop());
  let output = '';
  try {
    for await (const chunk of shell.stdout.setEncoding('utf8'))
      if ((output += chunk).split(mark).length > 2) break;
  } catch {
    // The PATH that Sluice was started with will have to do.
  }
  return foldersOf(output.split(mark)[1]?.trim());
}

let path: Promise<string> | undefined;

/** What this process has beyond the login PATH goes first: it is a virtual environment, or a chosen Node. */
async function mergedPath(): Promise<string> {
  const login = await loginPath();
  const isNpms = (folder: string): boolean =>
    process.env.npm_lifecycle_event !== undefined && /node_modules.\.bin$|node-gyp-bin$/.test(folder);
  const own = foldersOf(process.env.PATH).filter((folder) => !login.includes(folder) && !isNpms(folder));
  return [...new Set([...own, ...login.filter((folder) => !isNpms(folder))])].join(delimiter);
}

/** The user's environment as their own terminal has it. */
export async function userEnvironment(): Promise<NodeJS.ProcessEnv> {
  const kept = Object.entries(inheritedEnvironment()).filter(
    ([name]) => !LAUNCHER_NAME.test(name) && !/^path$/i.test(name),
  );
  return { ...Object.fromEntries(kept), PATH: await (path ??= mergedPath()) };
}

/** The same for the model's commands: without secrets, and never waiting for a person. */
export async function commandEnvironment(): Promise<NodeJS.ProcessEnv> {
  // A command's output goes to the model, so `env` must have nothing to tell it.
  const kept = Object.entries(await userEnvironment()).filter(([name, value]) => !looksSecret(name, value));
  return { ...Object.fromEntries(kept), ...UNATTENDED };
}

function findProgram(name: string, folders: readonly string[]): string | undefined {
  return folders
    .map((folder) => join(folder, name))
    .find((candidate) => {
      try {
        accessSync(candidate, constants.X_OK);
        return statSync(candidate).isFile();
      } catch {
        return false;
      }
    });
}

/** The system's own folders go first: a project can put its own programs on PATH. */
export function findSystemProgram(name: string): string | undefined {
  return findProgram(name, ['/usr/bin', '/bin', '/usr/local/bin', '/run/current-system/sw/bin']);
}

export function findBash(): string {
  // On Windows the bash on PATH is usually WSL's, which sees another file system.
  const gitFolders = foldersOf(process.env.PATH).filter((folder) => findProgram('git.exe', [folder]));
  const bash =
    process.platform === 'win32'
      ? findProgram('bash.exe', [
          ...gitFolders.map((folder) => join(folder, '..', 'bin')),
          join(process.env.ProgramFiles ?? '', 'Git', 'bin'),
        ])
      : findSystemProgram('bash');
  if (bash) return bash;
  throw new Error(
    `Commands need bash, which was not found. Install ${process.platform === 'win32' ? 'Git for Windows' : 'it'}.`,
  );
}
