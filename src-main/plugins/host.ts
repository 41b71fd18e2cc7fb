// Sluice's end of a plugin's process.
import { dirname } from 'node:path';
import { userEnvironment } from '#main/shell/environment.ts';
import { spawnProcess, type ChildProcess } from '#main/shell/process.ts';
import { endTree } from '#main/shell/tree.ts';
import { isJsonObject } from '#main/store/settings-text.ts';
import type { Request } from './host.worker.ts';
import hostPath from './host.worker.ts?modulePath';

/** Named one by one, since a secret can go by any name. */
const PASSED_ON =
  /^(PATH|PATHEXT|HOME|USER|USERNAME|USERPROFILE|APPDATA|LOCALAPPDATA|SYSTEMROOT|COMSPEC|LANG|LC_\w+|TZ|TMPDIR|TEMP|TMP)$/i;

const LAST_WORDS_CHARS = 2000;

/** The process ended before it had answered. */
export class Crash extends Error {}

export class Host {
  /** Settles once the process and all that it started have gone. */
  readonly gone: Promise<void>;
  readonly #child: ChildProcess;
  readonly #crash: Promise<Crash>;
  readonly #over = Promise.withResolvers<void>();
  #isAlive = true;

  static async start(main: string): Promise<Host> {
    const env = Object.entries(await userEnvironment()).filter(([name]) => PASSED_ON.test(name));
    return new Host(
      spawnProcess(process.execPath, [hostPath, main, String(process.pid)], {
        cwd: dirname(main),
        env: { ...Object.fromEntries(env), ELECTRON_RUN_AS_NODE: '1' },
        ownSession: true,
        extra: ['ipc'],
      }),
    );
  }

  private constructor(child: ChildProcess) {
    this.#child = child;
    let said = '';
    child.stdout?.resume();
    child.stderr
      ?.setEncoding('utf8')
      .on('data', (text: string) => (said = (said + text).slice(-LAST_WORDS_CHARS)));
    const cause = new Promise<string>((resolve) => {
      child.on('error', ({ message }) => resolve(message));
      child.once('exit', (code, signal) => resolve(signal ?? `exit status ${code}`));
    });
    void cause.then(() => this.end());
    this.gone = this.#over.promise.then(() => (child.pid === undefined ? undefined : endTree(child.pid)));
    this.#crash = Promise.all([cause, this.gone]).then(
      ([how]) => new Crash(`The plugin’s process ended (${how}).\n${said}`.trim()),
    );
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  call(request: Request, progress: (text: string) => void): Promise<string> {
    return new Promise<string>((resolve, reject) => {
      void this.#crash.then(reject);
      // The plugin shares the channel, and may send anything.
      this.#child.removeAllListeners('message').on('message', (report) => {
        if (!isJsonObject(report)) return;
        if (typeof report.progress === 'string') progress(report.progress);
        if (typeof report.output === 'string') resolve(report.output);
        if (typeof report.failure === 'string') reject(new Error(report.failure));
        // Node remembers a failed import, however the files are mended.
        if (report.unloaded === true) this.end();
      });
      this.#child.send(request, () => {});
    }).finally(() => this.#child.removeAllListeners('message'));
  }

  end(): void {
    this.#isAlive = false;
    this.#child.removeAllListeners('message');
    this.#over.resolve();
  }
}
