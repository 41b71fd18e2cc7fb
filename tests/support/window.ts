// The real app in a real window, with a home and a project of its own and a scripted model.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import {
  _electron,
  test as base,
  expect,
  type ElectronApplication,
  type Locator,
  type Page,
} from '@playwright/test';
import { writeTree, type Tree } from './folders.ts';
import { startModelServer, type ModelServer } from './model-server.ts';
import type { ScriptedCall } from './scripted-server.ts';

export { expect };

const repository = join(import.meta.dirname, '../..');

interface Launch {
  files?: Tree;
  /** Laid over settings that name the scripted model. */
  settings?: object;
  /** The only addresses at which the app looks for local model servers. */
  localServers?: string[];
}

export class Sluice {
  readonly model: ModelServer;
  /** Holds the home and the project, and so lies outside the workspace. */
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-window-')));
  readonly project = join(this.root, 'shop-api');
  readonly home = join(this.root, 'home');
  readonly settingsPath = join(this.home, 'settings.json');
  /** What the page threw or logged as an error, such as a breach of its content policy. */
  readonly pageErrors: string[] = [];
  /** Added to the app's environment. */
  env: Record<string, string> = {};
  app!: ElectronApplication;
  page!: Page;

  constructor(model: ModelServer) {
    this.model = model;
  }

  async open({ files = {}, settings = {}, localServers }: Launch = {}) {
    mkdirSync(this.project);
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    writeTree(this.project, files);
    this.writeSettings(settings);
    return this.launch(localServers);
  }

  async launch(localServers: string[] = []) {
    // Chromium refuses to start its own sandbox as root.
    const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    this.app = await _electron.launch({
      args: [repository, this.project, '--disable-gpu', ...sandbox],
      env: { ...process.env, ...this.env, SLUICE_HOME: this.home, SLUICE_LOCAL_SERVERS: localServers.join() },
      // The theme comes from the app's own setting.
      colorScheme: null,
    });
    this.page = await this.app.firstWindow();
    this.page.on('pageerror', (error) => this.pageErrors.push(error.message));
    this.page.on('console', (message) => message.type() === 'error' && this.pageErrors.push(message.text()));
    await this.button('Settings').waitFor();
    return this.page;
  }

  /** Ends the app as a crash would. */
  async kill() {
    const child = this.app.process();
    child.kill('SIGKILL');
    await once(child, 'exit');
  }

  get message() {
    return this.page.getByRole('textbox', { name: 'Message' });
  }

  get strip() {
    return this.page.getByRole('region', { name: 'Approval' });
  }

  get conversation() {
    return this.page.getByRole('region', { name: 'Conversation' });
  }

  get chats() {
    return this.page.getByRole('navigation').getByRole('link');
  }

  button(name: string | RegExp, within: Page | Locator = this.page) {
    return within.getByRole('button', { name });
  }

  level(tool: string, name: 'Off' | 'Ask' | 'Full') {
    return this.page.getByRole('radiogroup', { name: tool }).getByRole('radio', { name });
  }

  async send(text: string) {
    await this.message.fill(text);
    await this.message.press('Enter');
  }

  /** Has the model make these calls, and say "Done." once they have all ended. */
  async propose(...calls: ScriptedCall[]) {
    this.model.reply({ calls }, { text: 'Done.' });
    await this.send('Go ahead');
  }

  /** Waits until the strip shows this text and takes answers. */
  async asked(text: string) {
    await expect(this.strip).toContainText(text);
    await expect(this.button(/^Allow once/, this.strip)).toBeEnabled();
  }

  /** Presses a plain key as a user would: once the strip is ready and has the focus. */
  async answer(text: string, key: string) {
    await this.asked(text);
    await expect(this.strip).toBeFocused();
    await this.page.keyboard.press(key);
  }

  /** Waits until the model has had this many requests and the turn is over. */
  async finished(requests: number) {
    await expect.poll(() => this.model.requests.length).toBe(requests);
    await expect(this.button('Send', this.page.getByRole('main'))).toBeVisible();
  }

  async openSettings(tab: 'General' | 'Models' | 'Tools' | 'Web' | 'MCP') {
    await this.button('Settings').click();
    await this.page.getByRole('tab', { name: tab }).click();
  }

  /** The system's folder dialog is out of Playwright's reach, so its answer is given here. */
  async willPickFolder(path: string) {
    await this.app.evaluate(({ dialog }, picked) => {
      dialog.showOpenDialog = () => Promise.resolve({ canceled: false, filePaths: [picked] });
    }, path);
  }

  async resize(width: number, height: number) {
    await this.app.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]?.setContentSize(size.width, size.height),
      { width, height },
    );
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width);
  }

  async useTheme(theme: 'light' | 'dark') {
    await this.app.evaluate(({ nativeTheme }, source) => void (nativeTheme.themeSource = source), theme);
    await this.page.waitForFunction((query) => matchMedia(query).matches, `(prefers-color-scheme: ${theme})`);
  }

  /** Checks what is on screen against WCAG AA, in both themes. */
  async expectAccessible() {
    for (const theme of ['light', 'dark'] as const) {
      await this.useTheme(theme);
      // Axe's usual mode opens a second page, which Electron does not allow.
      const axe = new AxeBuilder({ page: this.page }).setLegacyMode().options({ preload: false });
      const { violations } = await axe
        .withTags(['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'])
        .analyze();
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      expect(found, `in the ${theme} theme`).toEqual([]);
    }
  }

  read(file: string) {
    return readFileSync(join(this.project, file), 'utf8');
  }

  settings() {
    return JSON.parse(readFileSync(this.settingsPath, 'utf8'));
  }

  writeSettings(settings: object) {
    const providers = { test: { type: 'openai-compatible', base_url: this.model.url } };
    writeFileSync(
      this.settingsPath,
      JSON.stringify({ providers, model: 'test/scripted', ...settings }, null, 2),
    );
  }
}

export const test = base.extend<{ sluice: Sluice }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  sluice: async ({}, provide) => {
    const sluice = new Sluice(await startModelServer({ models: ['scripted', 'other'] }));
    await provide(sluice);
    await sluice.app?.close();
    rmSync(sluice.root, { recursive: true, force: true, maxRetries: 5 });
    await sluice.model.close();
    expect(sluice.pageErrors).toEqual([]);
  },
});

export function write(path: string, content = 'new\n'): ScriptedCall {
  return { tool: 'write_file', args: { path, content } };
}

export function read(path: string): ScriptedCall {
  return { tool: 'read_file', args: { path } };
}

export function command(line: string, args: object = {}): ScriptedCall {
  return { tool: 'execute_command', args: { command: line, ...args } };
}

/** Holds a scripted reply back until the test ends the pause. */
export function pause() {
  const controller = new AbortController();
  return { over: once(controller.signal, 'abort'), end: () => controller.abort() };
}
