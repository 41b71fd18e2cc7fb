// What no sandboxed program may see of this machine, whatever the project.
import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, extname, join } from 'node:path';
import { peek, realPathOrSame } from '#main/workspace/locate.ts';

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

/** The rest of macOS's Library is hidden as one of the user's own folders. */
const IN_LIBRARY = [
  ...words('Keychains Cookies HTTPStorages Accounts Mail Messages Safari Containers'),
  'Group Containers',
  ...[
    ...words('Google Chromium Firefox BraveSoftware Arc Code Cursor Slack discord Signal 1Password'),
    'Microsoft Edge',
  ].map((name) => `Application Support/${name}`),
];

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
  const home = homedir();
  const library = peek(join(home, 'Library')) ? IN_LIBRARY.map((name) => `Library/${name}`) : [];
  const paths = [...[...IN_HOME, '.npmrc', ...library].map((name) => join(home, name)), ...IN_SYSTEM];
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
