// What `sluice doctor` looks at. Each check stands alone, so that one fault hides no other.
import { accessSync, constants, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { Providers } from '#main/agent/providers.ts';
import { codeOf } from '#main/common/errors.ts';
import { count, firstLine } from '#main/common/words.ts';
import { startProcess } from '#main/shell/process.ts';
import { Shell } from '#main/shell/shell.ts';
import { Database } from '#main/store/database.ts';
import { openHome } from '#main/store/home.ts';
import type { SettingsStore } from '#main/store/settings.ts';
import { withSettings } from './with-settings.ts';

const PROGRAM_TIMEOUT_MS = 10_000;

export interface Finding {
  status: 'ok' | 'warning' | 'error';
  detail: string;
  fix?: string;
}

export interface Check {
  name: string;
  /** Text means that all is well. Throws if the thing does not work. */
  look: () => string | Finding | Promise<string | Finding>;
  /** What to do if `look` throws. */
  fix: string;
  /** Sluice works without it. */
  optional?: boolean;
}

const warning = (detail: string, fix: string): Finding => ({ status: 'warning', detail, fix });

/** The first line that a program prints. */
async function runProgram(program: string, args: string[]): Promise<string> {
  const child = startProcess(program, args, { signal: AbortSignal.timeout(PROGRAM_TIMEOUT_MS) });
  const [output, { code, stderr }] = await Promise.all([text(child.stdout), child.ended]).catch(
    (error: unknown) => {
      throw codeOf(error) === 'ENOENT' ? new Error(`${program} is not installed.`) : error;
    },
  );
  if (code !== 0) throw new Error(`${program} failed: ${firstLine(stderr, 200)}`);
  return firstLine(output, 200);
}

function home(): string | Finding {
  const path = openHome();
  accessSync(path, constants.R_OK | constants.W_OK);
  const shared = process.platform !== 'win32' && (statSync(path).mode & 0o077) !== 0;
  return shared ? warning(`Other users can look into ${path}.`, `Run \`chmod 700 ${path}\`.`) : path;
}

function settingsFile(settings: SettingsStore): string | Finding {
  const [problem] = settings.read().problems;
  if (!problem) return settings.path;
  return { status: problem.severity, detail: problem.message, fix: `Edit ${settings.path}.` };
}

function database(): string {
  const db = new Database(openHome());
  try {
    const verdict = db.get<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check;
    if (verdict !== 'ok') throw new Error(`sluice.db is damaged: ${verdict}`);
    return 'sluice.db is sound.';
  } finally {
    db.close();
  }
}

async function keychain({ secrets }: SettingsStore): Promise<string | Finding> {
  const saved = count(secrets.keys().length, 'secret');
  if ((await secrets.backend()) === 'keychain') return `The system keychain works; ${saved} saved.`;
  return warning(
    'No keychain answers, so API keys go to secrets.json, which only you can read.',
    'Unlock the keychain (on Linux, start one such as gnome-keyring), then enter your keys again.',
  );
}

async function sandbox(settings: SettingsStore): Promise<string | Finding> {
  const shell = new Shell(openHome());
  const support = await shell.sandboxSupport().finally(() => shell.close());
  const setting = settings.read().values.tools.shell_sandbox;
  const choose = (value: string): string => `\`sluice config set tools.shell_sandbox ${value}\``;
  if (!support.works) {
    const isRequired = setting === 'require';
    return {
      status: isRequired ? 'error' : 'warning',
      detail: support.reason,
      fix: isRequired
        ? `Meanwhile commands are refused. After ${choose('prefer')} they ask to run without it.`
        : 'Meanwhile commands run without it, so allow only those that you trust.',
    };
  }
  if (setting === 'off') return warning('It works, but is turned off.', `Run ${choose('prefer')}.`);
  return support.dryRun ? 'It works, and so do dry runs.' : 'It works, but without dry runs.';
}

async function model(settings: SettingsStore): Promise<string | Finding> {
  const { values, unusable } = settings.read();
  if (unusable) return warning('Not checked, since the settings cannot be read.', 'Mend the settings first.');
  const choose = 'Choose one in Settings > Models, or run `sluice config set model <provider>/<model>`.';
  if (!values.model) return warning('No model is chosen.', choose);
  const [provider = '', ...id] = values.model.split('/');
  const offered = (await new Providers(settings).listModels(provider)).map((listed) => listed.id);
  if (offered.includes(id.join('/'))) return `${provider} answers, and lists ${id.join('/')}.`;
  const instead = offered.slice(0, 5).join(', ') || 'none';
  return warning(`${provider} answers, but does not list ${id.join('/')}. Its models: ${instead}.`, choose);
}

async function localServers(settings: SettingsStore): Promise<string> {
  const servers = await new Providers(settings).findLocal();
  const found = servers.map(
    ({ title, baseUrl, models }) => `${title} at ${baseUrl} (${count(models.length, 'model')})`,
  );
  return found.join(', ') || 'None found.';
}

const MEND_HOME = 'Set SLUICE_HOME to a folder that you can write to.';

export const CHECKS: Check[] = [
  { name: 'home', look: home, fix: MEND_HOME },
  { name: 'settings', look: () => withSettings(settingsFile), fix: MEND_HOME },
  {
    name: 'database',
    look: database,
    fix: 'If it is damaged, close Sluice and move sluice.db* out of its home. Settings stay; chats start afresh.',
  },
  { name: 'keychain', look: () => withSettings(keychain), fix: 'Mend the home folder or secrets.json.' },
  {
    name: 'git',
    look: () => runProgram('git', ['--version']),
    optional: true,
    fix: 'Install git, on the PATH.',
  },
  {
    name: 'ripgrep',
    look: async () => runProgram((await import('@vscode/ripgrep')).rgPath, ['--version']),
    fix: 'It comes with Sluice: install Sluice again, or run `npm ci` in its source folder.',
  },
  { name: 'sandbox', look: () => withSettings(sandbox), optional: true, fix: MEND_HOME },
  {
    name: 'model',
    look: () => withSettings(model),
    fix: 'Start the server, or check its address and key with `sluice config get providers`.',
  },
  { name: 'local servers', look: () => withSettings(localServers), optional: true, fix: MEND_HOME },
];
