// What no sandboxed program may see of this machine, whatever the project.
import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, extname, isAbsolute, join } from 'node:path';
import { peek, realPathOrSame } from '#main/workspace/locate.ts';
import { isInside } from '#main/workspace/paths.ts';

const words = (list: string): string[] => list.trim().split(/\s+/);

const IN_HOME = words(`
  .ssh .gnupg .aws .azure .kube .docker .password-store .pki .terraform.d .vault-token .sluice .Xauthority
  .netrc .git-credentials .pypirc .pgpass .my.cnf .cargo/credentials .cargo/credentials.toml .gem/credentials
  .config/gh .config/hub .config/glab-cli .config/gcloud .config/op .config/git/credentials .config/rclone .config/sops
  .config/containers/auth.json .config/github-copilot .local/share/keyrings .local/share/kwalletd .local/share/opencode
  .mozilla .thunderbird .config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge .var/app
  .config/Code .config/Cursor .config/Slack .config/discord .config/Signal .claude .claude.json .codex .gemini
  .cache/huggingface/token .bash_history .zsh_history .python_history .node_repl_history .psql_history .mysql_history
  .local/share/fish .env .envrc .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .config/fish`);

const IN_SYSTEM = words('/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private /etc/ssh');

const SIGN_OF_A_SECRET: Record<string, RegExp> = {
  '.npmrc': /(_auth\w*|_password|^key)\s*=\s*(?!["']?\$\{)\S|:\/\/[^/\s]*:[^/\s]*@/im,
  '.pem': /PRIVATE KEY|^(?![^]*-----BEGIN (CERTIFICATE|PUBLIC KEY))/,
};

/** Most `.npmrc` files only name a registry and most `.pem` files are certificates, and tools need both. */
export function holdsNoSecret(path: string): boolean {
  const sign = SIGN_OF_A_SECRET[extname(path) || basename(path)];
  const stats = sign && peek(path);
  try {
    return Boolean(stats?.isFile() && stats.size < 2 ** 20 && !sign?.test(readFileSync(path, 'utf8')));
  } catch {
    return false;
  }
}

/** Real paths. Start-up files are among them, since that is where people export their keys. */
export function credentialPaths(): string[] {
  const paths = [...[...IN_HOME, '.npmrc'].map((name) => join(homedir(), name)), ...IN_SYSTEM];
  return paths.filter((path) => peek(path) && !holdsNoSecret(path)).map(realPathOrSame);
}

/** Documents, downloads and other projects. Dot folders, where toolchains and their settings live, are not. */
export function userFolders(): string[] {
  const home = realPathOrSame(homedir());
  // A service account's home may be the root, or not exist.
  if (dirname(home) === home || !peek(home)?.isDirectory()) return [];
  const entries = readdirSync(home, { withFileTypes: true });
  return entries
    .filter((entry) => !entry.name.startsWith('.') && !entry.isSymbolicLink())
    .map(({ name }) => join(home, name));
}

/** Settings are often links into a folder of dot files, and git without its settings knows no author. */
function linkedSettings(): string[] {
  const folders = ['', '.config', '.config/git']
    .map((name) => join(homedir(), name))
    .filter((path) => peek(realPathOrSame(path))?.isDirectory());
  const links = folders.flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink()),
  );
  return links
    .filter(({ name, parentPath }) => name.startsWith('.') || parentPath !== folders[0])
    .map(({ name, parentPath }) => realPathOrSame(join(parentPath, name)));
}

/** Installations and settings that the environment points to, which must stay visible wherever they are. */
export function toolchainFolders(env: NodeJS.ProcessEnv, hidden: readonly string[]): string[] {
  const named = Object.entries(env).filter(([name]) =>
    /(?<!^XDG_.*)_(HOME|ROOT|PREFIX)$|^(GOROOT|GOPATH|VIRTUAL_ENV|GIT_CONFIG_GLOBAL|SSL_CERT_FILE|NODE_EXTRA_CA_CERTS)$/.test(
      name,
    ),
  );
  const isHidden = (path: string): boolean => hidden.some((folder) => isInside(folder, path));
  // A program in `bin` needs the `lib` beside it.
  const installation = (folder: string): string =>
    /^(s?bin|condabin)$/.test(basename(folder)) && peek(join(folder, '../lib')) && isHidden(dirname(folder))
      ? dirname(folder)
      : folder;
  const folders = [
    ...(env.PATH ?? '').split(delimiter).map(installation),
    ...linkedSettings(),
    ...named.map(([, value = '']) => value),
  ];
  const wanted = folders.filter((folder) => isAbsolute(folder) && isHidden(folder) && peek(folder));
  return [...new Set(wanted)].filter(
    (folder) => !wanted.some((other) => other !== folder && isInside(other, folder)),
  );
}

/** A read-only mount does not stop a program from connecting to a socket on it. */
export function hostSockets(): string[] {
  const bound = readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+ +){7}(\/.*)$/gm);
  const paths = new Set(Array.from(bound, ([, path = '']) => path));
  return [...paths].filter((path) => peek(path)?.isSocket()).map(realPathOrSame);
}
