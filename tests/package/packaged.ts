// A copy of the packaged app, away from the checkout, started by its own command line.
import { execFile, execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from '@playwright/test';
import { writeTree } from '#tests/support/folders.ts';
import type { ModelServer } from '#tests/support/model-server.ts';
import { expect, Sluice } from '#tests/support/window.ts';

export const PACKAGE = join(import.meta.dirname, '../../dist/linux-unpacked');

export class Packaged extends Sluice {
  readonly user = join(this.root, 'user');
  /** Hard for the sandbox on purpose: temporary, hidden, in the user's home, and with a space. */
  readonly folder = join(this.user, '.apps', 'My Sluice');
  readonly #command = join(this.user, 'bin', 'sluice');
  readonly #account: { uid: number; gid: number };
  #child: ChildProcess | undefined;

  constructor(model: ModelServer, account: { uid: number; gid: number }) {
    super(model);
    this.#account = account;
    cpSync(PACKAGE, this.folder, { recursive: true, verbatimSymlinks: true });
    writeTree(this.user, { 'bin/sluice': { link: join(this.folder, 'bin/sluice') } });
    // Another user needs a copy of the key to the test's screen.
    if (process.env.XAUTHORITY) cpSync(process.env.XAUTHORITY, join(this.user, '.Xauthority'));
  }

  get #options() {
    const { DISPLAY, PATH = '' } = process.env;
    const path = PATH.split(':').filter((folder) => !folder.includes('node_modules'));
    const env = { DISPLAY, PATH: path.join(':'), HOME: this.user, SHELL: '/bin/bash' };
    return {
      ...this.#account,
      cwd: this.project,
      env: { ...env, SLUICE_HOME: this.home, SLUICE_LOCAL_SERVERS: '' },
    };
  }

  async cli(...args: string[]) {
    return (await promisify(execFile)(this.#command, args, this.#options)).stdout;
  }

  /** Playwright's own launcher needs `--inspect`, which a fuse turns off. */
  override async launch() {
    execFileSync('chown', ['-R', `${this.#account.uid}:${this.#account.gid}`, this.root]);
    const args = [this.project, '--', '--remote-debugging-port=0', '--disable-gpu'];
    this.#child = spawn(this.#command, args, { ...this.#options, stdio: ['ignore', 'ignore', 'pipe'] });
    let said = '';
    this.#child.stderr!.on('data', (chunk) => (said += chunk));
    await expect.poll(() => said).toMatch(/ws:\S+\n/);
    const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(said)![0])).contexts();
    this.page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await this.button('Settings').waitFor();
    return this.page;
  }

  async remove() {
    if (this.#child?.kill()) await once(this.#child, 'exit');
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
