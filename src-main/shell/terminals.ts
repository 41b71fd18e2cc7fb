import { basename } from 'node:path';
import { Emitter } from '#main/common/emitter.ts';
import { realFolder } from '#main/workspace/locate.ts';
import type { TerminalEvent, TerminalInfo, TerminalSize } from '#preload/terminal.ts';
import { userEnvironment } from './environment.ts';
import { inheritedEnvironment, spawnProcess } from './process.ts';
import type { Order, Report, Start } from './terminal.worker.ts';
import hostPath from './terminal.worker.ts?modulePath';

const MAX_OPEN = 16;
/** In characters that the page has yet to take in. Little, so that Ctrl+C shows its effect at once. */
const BACKLOG = { pauseAbove: 2 ** 17, resumeBelow: 2 ** 15 };
const RECENT_CHARS = 2 ** 16;
const ANNOUNCED = { COLORTERM: 'truecolor', TERM_PROGRAM: 'Sluice' };

interface Open {
  info: TerminalInfo;
  host: ReturnType<typeof spawnProcess>;
  gone: Promise<void>;
  /** The end of its output, for a page that has been reloaded. */
  recent: string;
  backlog: number;
  paused: boolean;
}

/** As the system's own terminal would start it. */
function userShell(): Pick<Start, 'program' | 'args'> {
  if (process.platform === 'win32') return { program: 'powershell.exe', args: ['-NoLogo'] };
  return { program: process.env.SHELL || '/bin/sh', args: process.platform === 'darwin' ? ['-l'] : [] };
}

/** The user's own shells, with the user's whole authority. Only the window has them: the core does not. */
export class Terminals {
  readonly events = new Emitter<TerminalEvent>();
  readonly #open = new Map<string, Open>();
  #attached = false;

  attach(): (TerminalInfo & { recent: string })[] {
    this.detach();
    this.#attached = true;
    return Array.from(this.#open.values(), ({ info, recent }) => ({ ...info, recent }));
  }

  /** The page has gone, so no program should wait for it. */
  detach(): void {
    this.#attached = false;
    for (const id of this.#open.keys()) this.acknowledge(id, Infinity);
  }

  async open(id: string, workspace: string, size: TerminalSize): Promise<TerminalInfo> {
    if (this.#open.has(id)) throw new Error('That terminal is open already.');
    if (this.#open.size >= MAX_OPEN) throw new Error(`${MAX_OPEN} terminals are open. Close one first.`);
    const start = { type: 'start', ...userShell(), cwd: realFolder(workspace), ...size } as const;
    const info = { id, workspace, name: basename(start.program, '.exe') };
    const host = spawnProcess(process.execPath, [hostPath], {
      env: { ...inheritedEnvironment(), ELECTRON_RUN_AS_NODE: '1' },
      ownSession: true,
      extra: ['ipc'],
    });
    const gone = new Promise<void>((resolve) =>
      host.on('error', () => resolve()).on('exit', () => resolve()),
    );
    const open: Open = { info, host, gone, recent: '', backlog: 0, paused: false };
    this.#open.set(id, open);

    await new Promise<void>((resolve, reject) => {
      host.on('message', (report: Report) => {
        if (report.type === 'started') resolve();
        else if (report.type === 'failed') reject(new Error(report.reason));
        else if (report.type === 'output') this.#pass(open, report.text);
        else this.#end(id, report.exitCode);
      });
      userEnvironment().then((env) => this.#order(id, { ...start, env: { ...env, ...ANNOUNCED } }), reject);
      void gone.then(() => reject(new Error('The terminal ended before its shell had started.')));
    }).catch(async (error: unknown) => {
      await this.close(id);
      throw error;
    });
    void gone.then(() => this.#end(id, null));
    return info;
  }

  write(id: string, text: string, binary?: boolean): void {
    this.#order(id, { type: 'write', text, binary });
  }

  resize(id: string, size: TerminalSize): void {
    this.#order(id, { type: 'resize', ...size });
  }

  acknowledge(id: string, length: number): void {
    const open = this.#open.get(id);
    if (open) this.#setBacklog(open, Math.max(0, open.backlog - length));
  }

  async close(id: string): Promise<void> {
    const open = this.#open.get(id);
    this.#open.delete(id);
    if (open?.host.connected) open.host.disconnect();
    await open?.gone;
  }

  async closeAll(): Promise<void> {
    await Promise.all(Array.from(this.#open.keys(), (id) => this.close(id)));
  }

  #pass(open: Open, text: string): void {
    open.recent = (open.recent + text).slice(-RECENT_CHARS);
    if (!this.#attached) return;
    this.#setBacklog(open, open.backlog + text.length);
    this.events.emit({ type: 'terminal-output', id: open.info.id, text });
  }

  #setBacklog(open: Open, backlog: number): void {
    const paused = backlog > (open.paused ? BACKLOG.resumeBelow : BACKLOG.pauseAbove);
    if (paused !== open.paused) this.#order(open.info.id, { type: paused ? 'pause' : 'resume' });
    Object.assign(open, { backlog, paused });
  }

  #end(id: string, exitCode: number | null): void {
    if (this.#open.has(id)) this.events.emit({ type: 'terminal-ended', id, exitCode });
    void this.close(id);
  }

  /** Keys that are under way when a shell ends have nowhere to go. */
  #order(id: string, order: Order): void {
    this.#open.get(id)?.host.send(order, () => {});
  }
}
